#pragma once

#include "atomic/trial.hpp"

#include <tuple>

// The kernel's side of a Subject.
namespace test {

template <class T>
CRIA_FN_HOST_ACC T fromBits(std::uint64_t bits) {
    return detail::bitCast<T>(static_cast<detail::Bits<T>>(bits));
}

template <class T>
CRIA_FN_HOST_ACC std::uint64_t toBits(T value) {
    return detail::bitCast<detail::Bits<T>>(value);
}

template <Op Name>
using OperationOf = std::tuple_element_t<
    static_cast<std::size_t>(Name),
    std::tuple<operation::Add, operation::Sub, operation::Mul, operation::Min, operation::Max, operation::And,
               operation::Or, operation::Xor, operation::Exch, operation::Inc, operation::Dec>>;

template <Op Name, class T, class Scope, class... Tags>
struct Call {
    /// Returns the old value's bits.
    static CRIA_FN_ACC std::uint64_t run(Acc const& acc, T* cell, std::uint64_t operand) {
        if constexpr (Name == Op::cas)
            return toBits(
                onAcc::atomicCas(acc, cell, static_cast<T>(operand % 4), operand / 4 % 4, Scope{}, Tags{}...));
        else if constexpr (Name == Op::load) return toBits(onAcc::atomicLoad(acc, cell, Scope{}, Tags{}...));
        else if constexpr (Name == Op::update)
            return toBits(
                onAcc::atomicUpdate(acc, cell, [&](T old) { return churn(old, operand); }, Scope{}, Tags{}...));
        else return toBits(onAcc::atomicOp<OperationOf<Name>>(acc, cell, fromBits<T>(operand), Scope{}, Tags{}...));
    }

    static Subject subject(std::string const& type) {
        constexpr bool floating = !std::is_integral_v<T>;
        constexpr bool contended = (std::is_same_v<Tags, hint::Contended> || ...);
        using Wide = std::conditional_t<sizeof(T) == 2 && floating, float, T>;
        return {type + ", operation " + std::to_string(static_cast<int>(Name)) + (contended ? ", contended" : ""),
                Name,
                floating              ? Kind::floating
                : std::is_signed_v<T> ? Kind::signedInteger
                                      : Kind::unsignedInteger,
                sizeof(T),
                Scope::width,
                contended && (Name == Op::add || Name == Op::sub),
                [](std::uint64_t bits) { return static_cast<double>(fromBits<T>(bits)); },
                [](double value) { return toBits(static_cast<T>(static_cast<Wide>(value))); }};
    }

private:
    static CRIA_FN_ACC T churn(T old, std::uint64_t operand) {
        if constexpr (std::is_integral_v<T>) return fromBits<T>(toBits(old) * 3 + operand);
        else return static_cast<T>(fromBits<T>(operand) - old);
    }
};

/// The grid makes the updates, and records their old values.
template <class T, class Atomic>
CRIA_FN_ACC void hammer(Acc const& acc, unsigned* memory, View<Update> updates) {
    for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, updates.size())) {
        Update& update = updates[i];
        if (update.cell != Update::idle)
            update.old = Atomic::run(acc, reinterpret_cast<T*>(memory) + update.cell, update.operand);
    }
}

/// A copy by the whole block, between two barriers.
CRIA_FN_ACC inline void copyTogether(Acc const& acc, View<unsigned> to, View<unsigned> from) {
    onAcc::sync(acc, scope::block);
    CRIA_UNROLL(1)
    for (unsigned i = acc.threadIndex(); i < to.size(); i += acc.threadsPerBlock()) to[i] = from[i];
    onAcc::sync(acc, scope::block);
}

} // namespace test
