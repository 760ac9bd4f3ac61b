#pragma once

#include "atomic/trial.hpp"

#include <boost/hana/for_each.hpp>
#include <boost/hana/tuple.hpp>

#include <tuple>

namespace test {

namespace hana = boost::hana;

template <Op Name, class Operation>
struct Named {};

// clang-format off
using Operations = hana::tuple<
    Named<Op::add, operation::Add>, Named<Op::sub, operation::Sub>, Named<Op::mul, operation::Mul>,
    Named<Op::min, operation::Min>, Named<Op::max, operation::Max>, Named<Op::bitAnd, operation::And>,
    Named<Op::bitOr, operation::Or>, Named<Op::bitXor, operation::Xor>, Named<Op::exch, operation::Exch>,
    Named<Op::inc, operation::Inc>, Named<Op::dec, operation::Dec>, Named<Op::cas, void>, Named<Op::update, void>>;
// clang-format on

template <class T>
CRIA_FN_HOST_ACC T fromBits(std::uint64_t bits) {
    return detail::bitCast<T>(static_cast<detail::Bits<T>>(bits));
}

template <class T>
CRIA_FN_HOST_ACC std::uint64_t toBits(T value) {
    return detail::bitCast<detail::Bits<T>>(value);
}

template <Op Name, class Operation, class T, class... Tags>
struct Hammer {
    CRIA_FN_ACC void operator()(Acc const& acc, Trial trial) const {
        View<unsigned> const memory = trial.inShared ? onAcc::dynamicShared<unsigned>(acc) : trial.memory;
        copyIf(acc, trial.inShared, memory, trial.memory);
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, trial.updates.size())) {
            Update& update = trial.updates[i];
            if (update.cell != Update::idle)
                update.old = toBits(call(acc, reinterpret_cast<T*>(memory.data()) + update.cell, update.operand));
        }
        copyIf(acc, trial.inShared, trial.memory, memory);
    }

    static CRIA_FN_ACC T call(Acc const& acc, T* cell, std::uint64_t operand) {
        if constexpr (Name == Op::cas) return onAcc::atomicCas(acc, cell, operand % 4, operand / 4 % 4, Tags{}...);
        else if constexpr (Name == Op::update)
            return onAcc::atomicUpdate(
                acc, cell, [&](T old) { return fromBits<T>(toBits(old) * 3 + operand); }, Tags{}...);
        else return onAcc::atomicOp<Operation>(acc, cell, fromBits<T>(operand), Tags{}...);
    }

    static CRIA_FN_ACC void copyIf(Acc const& acc, bool wanted, View<unsigned> to, View<unsigned> from) {
        if (!wanted) return;
        onAcc::sync(acc, scope::block);
        CRIA_UNROLL(1)
        for (unsigned i = acc.threadIndex(); i < to.size(); i += acc.threadsPerBlock()) to[i] = from[i];
        onAcc::sync(acc, scope::block);
    }
};

template <Op Name, class Operation, class T, class Scope, class... Tags>
void tryWith(Queue const& queue, std::string const& type) {
    constexpr bool floating = !std::is_integral_v<T>;
    constexpr bool contended = (std::is_same_v<Tags, hint::Contended> || ...);
    using Wide = std::conditional_t<sizeof(T) == 2 && floating, float, T>;
    tryOut(queue,
           {type + ", operation " + std::to_string(static_cast<int>(Name)) + (contended ? ", contended" : ""), Name,
            floating              ? Kind::floating
            : std::is_signed_v<T> ? Kind::signedInteger
                                  : Kind::unsignedInteger,
            sizeof(T), Scope::width, contended && (Name == Op::add || Name == Op::sub),
            [](std::uint64_t bits) { return static_cast<double>(fromBits<T>(bits)); },
            [](double value) { return toBits(static_cast<T>(static_cast<Wide>(value))); },
            [](Queue const& on, ThreadSpec const& spec, Trial const& trial) {
                on.enqueue(spec, Hammer<Name, Operation, T, Scope, Tags...>{}, trial);
            }});
}

/// The full product with scopes and orders would take an hour to compile, so they take turns across the matrix.
/// The code generation tests cover every pair of them.
template <class T, Op Name, class Operation>
void tryOperation(Queue const& queue, std::string const& type, Named<Name, Operation> /*operation*/) {
    constexpr bool orders = Name == Op::min || Name == Op::max || Name == Op::inc || Name == Op::dec;
    constexpr bool folds = Name <= Op::bitXor && Name != Op::mul;
    // A signed integer differs from its unsigned twin only where values are compared.
    constexpr bool wanted = !std::is_integral_v<T> ? Name <= Op::max || Name == Op::exch
                                                   : std::is_unsigned_v<T> || orders || Name == Op::sub;
    if constexpr (wanted) {
        constexpr std::size_t turn = static_cast<std::size_t>(Name) + sizeof(T) + (std::is_unsigned_v<T> ? 0 : 3);
        using Scope =
            std::tuple_element_t<turn % 7, std::tuple<scope::Device, scope::Block, scope::System, scope::Device,
                                                      scope::Warp, scope::Device, scope::Cluster>>;
        using Order = std::tuple_element_t<turn % 6, std::tuple<order::Relaxed, order::AcqRel, order::Release,
                                                                order::Relaxed, order::SeqCst, order::Acquire>>;
        tryWith<Name, Operation, T, Scope, Order>(queue, type);
        if constexpr (folds && (Name == Op::add || turn % 2 == 0 || !std::is_integral_v<T>))
            tryWith<Name, Operation, T, scope::Device, hint::Contended, hint::DeviceMemory>(queue, type);
    }
}

template <class T>
void tryEveryOperation(Queue const& queue, std::string const& type) {
    hana::for_each(Operations{}, [&](auto operation) { tryOperation<T>(queue, type, operation); });
}

} // namespace test

#define ATOMIC_MATRIX_ROW(Name, Type) \
    DEVICE_TEST(AtomicMatrix, Name) { tryEveryOperation<Type>(queue, #Type); }
