#pragma once

#include <cria/core/pack.hpp>
#include <cria/onAcc/idxMap.hpp>

// How the algorithms' kernels hold and fetch items.
namespace cria::detail {

/// Room for a T, which need not have a default constructor.
template <class T>
union Room {
    T value;
    CRIA_DETAIL_HOST_ACC Room() {} // NOLINT(modernize-use-equals-default)
};

/// Stands in for the identity that a user's operation need not have.
template <class T>
struct Maybe {
    T value;
    bool present;
};

template <class Op>
struct OnMaybe {
    Op op;

    template <class T>
    CRIA_DETAIL_ACC Maybe<T> operator()(Maybe<T> a, Maybe<T> b) const {
        if (!a.present) return b;
        return b.present ? Maybe<T>{static_cast<T>(op(a.value, b.value)), true} : a;
    }
};

template <std::size_t N, class T>
CRIA_DETAIL_HOST_ACC bool isAlignedForPacks(T const* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer) % alignof(Pack<T, N>) == 0;
}

/// Calls visit(a[i], rest[i]...) once for every i below `size`, in some thread of the grid, loading N at a time.
template <std::size_t N, class Visit, class... T>
CRIA_DETAIL_ACC void forEachItem(Acc const& acc, std::size_t size, Visit visit, T const*... arrays) {
    std::size_t const packs = backend::sharesWorkContiguously || !(isAlignedForPacks<N>(arrays) && ...) ? 0 : size / N;
    auto const visitPacks = [&](auto const... loaded) {
        CRIA_UNROLL()
        for (std::size_t i = 0; i < N; ++i) visit(loaded[i]...);
    };
    for (auto const pack : onAcc::makeIdxMap(acc, worker::threadsInGrid, packs))
        visitPacks(reinterpret_cast<Pack<T, N> const*>(arrays)[pack]...);
    for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, size - packs * N))
        visit(arrays[packs * N + i]...);
}

/// The library's own operations commute, and have an identity.
template <class Op, class T>
inline constexpr bool hasIdentity =
    (Integer<T> || Floating<T>) && (isBitwise<Op> || isExtreme<Op> || isOneOf<Op, operation::Add, operation::Mul>);

template <class Op, class T>
CRIA_DETAIL_HOST_ACC constexpr T identityOf() {
    constexpr auto ones = static_cast<Bits<T>>(~std::uint64_t{0});
    constexpr Bits<T> lowest = std::is_signed_v<T> ? signBit<T> : 0;
    if constexpr (std::is_same_v<Op, operation::Mul>) return static_cast<T>(1);
    else if constexpr (Floating<T>) return bitCast<T>(isExtreme<Op> ? ones : signBit<T>); // NaN and -0
    else if constexpr (std::is_same_v<Op, operation::Max>) return bitCast<T>(lowest);
    else if constexpr (std::is_same_v<Op, operation::Min>) return bitCast<T>(static_cast<Bits<T>>(ones ^ lowest));
    else return bitCast<T>(std::is_same_v<Op, operation::And> ? ones : Bits<T>{0});
}

} // namespace cria::detail
