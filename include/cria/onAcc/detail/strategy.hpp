#pragma once

#include <cria/onAcc/detail/derived.hpp>
#include <cria/onAcc/detail/emulated.hpp>
#include <cria/onAcc/detail/firstThat.hpp>

namespace cria::detail {

struct ByHalves;

template <class Strategy, bool Applies>
struct Offer {
    using Type = Strategy;
    static constexpr bool applies = Applies;
};

struct Applicable {
    template <class Candidate>
    static constexpr bool accepts = Candidate::applies;
};

// Hana sees only the answers, so it runs once for each pattern of them and not once for each request.
template <class R, class... Strategies>
struct Choice : FirstThat<Applicable, Offer<Strategies, Strategies::template applies<R>()>..., Offer<NoneFound, true>> {
};

/// NoneFound where the target cannot do R at all.
template <class R>
using StrategyOf = typename Choice<R, Native, Derived, ByHalves, Emulated>::Type;

/// A Pack is atomic per element, so one that is too wide for the hardware is added half by half.
struct ByHalves {
    template <class T>
    using HalfOf =
        std::conditional_t<T::size() <= 2, typename T::Element, Pack<typename T::Element, (T::size() + 1) / 2>>;

    template <class R>
    static CRIA_FN_HOST_ACC constexpr bool applies() {
        return isPack<typename R::T>;
    }

    template <class R>
    static CRIA_FN_HOST_ACC constexpr Lowering lowering() {
        using Part = typename R::template With<operation::Add, HalfOf<typename R::T>>;
        return StrategyOf<Part>::template lowering<Part>() == Lowering::emulated ? Lowering::emulated
                                                                                 : Lowering::derived;
    }

    template <class R, class Order, class T>
    static CRIA_DETAIL_ACC T run(Acc const& acc, T* cell, T value) {
        using Part = typename R::template With<operation::Add, HalfOf<T>>;
        auto parts = bitCast<Pack<HalfOf<T>, sizeof(T) / sizeof(HalfOf<T>)>>(value);
        CRIA_UNROLL()
        for (std::size_t i = 0; i < parts.size(); ++i)
            parts[i] =
                StrategyOf<Part>::template run<Part, Order>(acc, reinterpret_cast<HalfOf<T>*>(cell) + i, parts[i]);
        return bitCast<T>(parts);
    }
};

/// Whether hint::contended changes anything. Shared memory's own integer atomics outrun any folding.
template <class R, class Order>
inline constexpr bool foldsLanes =
    backend::lanesRunTogether && isRelaxed<Order> && !isPack<typename R::T> &&
    (isExtreme<typename R::Op> || isBitwise<typename R::Op> || std::is_same_v<typename R::Op, operation::Add>) &&
    (R::where != Memory::shared ||
     (std::is_same_v<typename R::Op, operation::Add> && (Floating<typename R::T> || sizeof(typename R::T) != 4)));

/// hint::contended: the lanes that aim at one cell make one update, through their last.
template <class R, class T>
CRIA_DETAIL_ACC T foldLanes(Acc const& acc, T* cell, T value) {
    using Op = typename R::Op;
    LaneMask const lanes = backend::activeLanes(acc);
    if (!isCrowded<R>(acc, lanes, cell)) return StrategyOf<R>::template run<R, order::Relaxed>(acc, cell, value);

    LaneMask const peers = matchWord(acc, lanes, addressKey<R::where>(cell));
    MaskWord const earlier = wordOf(peers & onAcc::warp::lanesBelow(acc));
    unsigned const last = lastOf(wordOf(peers));
    T const upToOwn = scanPeers(acc, lanes, peers, value, Op{});
    T old = value;
    if (onAcc::warp::lane(acc) == last) old = StrategyOf<R>::template run<R, order::Relaxed>(acc, cell, upToOwn);
    T const beforeOwn = shuffleValue(acc, lanes, upToOwn, lastOf(earlier));
    old = shuffleValue(acc, lanes, old, last);
    return earlier != 0 ? Op{}(old, beforeOwn) : old;
}

template <class Op, class T>
CRIA_DETAIL_ACC bool surelyLoses(T held, T value) {
    return (std::is_same_v<Op, operation::Max> ? value < held : held < value) ||
           bitCast<Bits<T>>(held) == bitCast<Bits<T>>(value);
}

template <class R, class Tags, class... Operands>
CRIA_DETAIL_ACC auto runRequest(Acc const& acc, typename R::T* cell, Operands... operands) {
    using Order = typename Tags::Order;
    using T = typename R::T;
    // A relaxed min or max that would lose need not write. The CAS loop looks first anyway.
    constexpr bool hinted = Tags::contended && backend::lanesRunTogether;
    if constexpr (isExtreme<typename R::Op> && isRelaxed<Order> && (hinted || std::is_same_v<StrategyOf<R>, Derived>)) {
        // Block scope may be served by the nearest cache. A stale value is one that the cell once held.
        using Near =
            typename R::template With<operation::Load, T, std::conditional_t<hinted, scope::Block, typename R::Scope>>;
        auto const seen = bitCast<T>(builtin<Near, operation::Load>(acc, reinterpret_cast<Bits<T>*>(cell)));
        if (surelyLoses<typename R::Op>(seen, operands...)) return seen;
    }
    if constexpr (Tags::contended && foldsLanes<R, Order>) return foldLanes<R>(acc, cell, operands...);
    else return StrategyOf<R>::template run<R, Order>(acc, cell, operands...);
}

/// Sub is add of the negation, so no table knows it.
template <class Op, class T, class Tags, Memory Where, class Target>
using RequestFor = Request<std::conditional_t<std::is_same_v<Op, operation::Sub>, operation::Add, Op>,
                           typename RepresentationOf<Op, T>::Type, typename Tags::Scope, Where, Target>;

template <class R>
inline constexpr bool isPossible = !std::is_same_v<StrategyOf<R>, NoneFound>;

template <class R>
CRIA_FN_HOST_ACC constexpr bool requirePossible() {
    static_assert(
        isPossible<R>,
        "cria: 16-byte atomics need sm_90 or the CPU; guard this call with CRIA_IF_TARGET or target::current");
    return isPossible<R>;
}

} // namespace cria::detail
