#pragma once

#include <cria/backend/check/primitives.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables {

template <>
struct BuiltinMemory<ClusterMap, target::Host> : Builtin {
    static CRIA_DETAIL_ACC void* map(Acc const& /*acc*/, void const* pointer, unsigned rank) {
        return check::mapShared(pointer, rank);
    }
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables
