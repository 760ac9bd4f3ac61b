#pragma once

#include <cria/backend/cpu/context.hpp>

// Streaming has no row: a CPU's non-temporal stores escape the order of its releases.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables {

template <>
struct BuiltinMemory<ClusterMap, target::Host> : Builtin {
    static CRIA_DETAIL_ACC void* map(Acc const& acc, void const* pointer, unsigned rank) {
        return cpu::mapShared(*backend::contextOf(acc).block, pointer, rank);
    }
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables
