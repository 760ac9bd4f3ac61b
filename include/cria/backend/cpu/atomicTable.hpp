#pragma once

#include <cria/backend/cpu/primitives.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend {

/// Any atomic may be part of a spin loop, so a thread yields after so many; sooner after those that usually are.
template <class Op>
CRIA_DETAIL_ACC void spendPatience(Acc const& acc) {
    contextOf(acc).patience -= isOneOf<Op, operation::Load, operation::Cas, operation::Exch> ? 64 : 1;
    if (contextOf(acc).patience < 0) [[unlikely]]
        pause(acc, 0);
}

/// All threads of a block take turns on one core, so their shared memory needs no bus lock.
template <class Op>
struct PlainUpdate : Builtin {
    template <class Order, class T, class... Operands>
    static CRIA_DETAIL_ACC T apply(Acc const& acc, T* cell, Operands... operands) {
        if (acc.threadsPerBlock() != 1 || acc.blocksPerCluster() != 1) spendPatience<Op>(acc);
        if constexpr (isSeqCst<Order>) fence<scope::Block, Order>(acc);
        return updateInPlace<Op>(cell, operands...);
    }
};

#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Watomic-alignment" // libatomic picks the 16-byte instruction at run time
#endif

template <class Op>
struct HostAtomic : Builtin {
    template <class Order, class T>
    static CRIA_DETAIL_ACC T apply(Acc const& acc, T* cell) {
        spendPatience<Op>(acc);
        T value;
        __atomic_load(cell, &value, hostOrder<Order>);
        return value;
    }

    template <class Order, class T>
    static CRIA_DETAIL_ACC T apply(Acc const& acc, T* cell, T compare, T value) {
        spendPatience<Op>(acc);
        __atomic_compare_exchange(cell, &compare, &value, false, hostOrder<Order>, hostOrder<ReadingOrder<Order>>);
        return compare;
    }

    template <class Order, class T>
    static CRIA_DETAIL_ACC T apply(Acc const& acc, T* cell, T value) {
        spendPatience<Op>(acc);
        T old = value;
        if constexpr (std::is_same_v<Op, operation::Store>) __atomic_store(cell, &value, hostOrder<Order>);
        if constexpr (std::is_same_v<Op, operation::Exch>) __atomic_exchange(cell, &value, &old, hostOrder<Order>);
        if constexpr (std::is_same_v<Op, operation::Add>) old = __atomic_fetch_add(cell, value, hostOrder<Order>);
        if constexpr (std::is_same_v<Op, operation::And>) old = __atomic_fetch_and(cell, value, hostOrder<Order>);
        if constexpr (std::is_same_v<Op, operation::Or>) old = __atomic_fetch_or(cell, value, hostOrder<Order>);
        if constexpr (std::is_same_v<Op, operation::Xor>) old = __atomic_fetch_xor(cell, value, hostOrder<Order>);
        return old;
    }
};

#if defined(__clang__)
#pragma clang diagnostic pop
#endif

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables {

// Any of the library's own operations in shared memory.
template <class Op, class T, class Scope>
struct BuiltinAtomic<Op, T, Scope, Memory::shared, target::Host, When<!std::is_same_v<Op, Update>>>
    : backend::PlainUpdate<Op> {};

// Elsewhere the compiler's atomics, at the cell's exact width and always at system scope.
template <class Op, class T, class Scope, Memory Where>
struct BuiltinAtomic<Op, T, Scope, Where, target::Host, When<Where != Memory::shared && backend::isHostAtomic<Op, T>>>
    : backend::HostAtomic<Op> {};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables
