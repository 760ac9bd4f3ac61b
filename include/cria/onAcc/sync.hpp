#pragma once

#include <cria/onAcc/detail/gridBarrier.hpp>

namespace cria {
namespace detail {

template <class Scope>
using WholeRow = BuiltinBarrier<WholeBarrier, Scope, backend::KernelTarget>;

} // namespace detail

namespace onAcc {

/// Every thread of the scope must call it. It orders memory among them. Device scope needs a cooperative launch.
template <class Scope>
CRIA_DETAIL_ACC void sync(Acc const& acc, Scope /*scope*/) {
    if constexpr (std::is_same_v<Scope, scope::Warp>) {
        detail::WholeRow<Scope>::sync(acc, detail::allLanes());
    } else if constexpr (detail::WholeRow<Scope>::available) {
        detail::WholeRow<Scope>::sync(acc);
    } else if constexpr (std::is_same_v<Scope, scope::Cluster>) {
        // A target with no cluster barrier refuses clusters of more than one block.
        detail::WholeRow<scope::Block>::sync(acc);
    } else if constexpr (std::is_same_v<Scope, scope::Device>) {
        detail::syncGrid<std::conditional_t<sizeof(Scope) != 0, detail::backend::KernelTarget, void>>(acc);
    } else {
        static_assert(sizeof(Scope) == 0, "cria: sync takes scope::warp, block, cluster or device");
    }
}

/// A barrier for some of a warp's lanes.
CRIA_DETAIL_ACC void sync(Acc const& acc, scope::Warp /*scope*/, LaneMask lanes) {
    detail::WholeRow<scope::Warp>::sync(acc, lanes);
}

// Block barriers that also count, or combine, the threads' predicates.

CRIA_DETAIL_ACC unsigned syncCount(Acc const& acc, bool predicate) {
    return detail::WholeRow<scope::Block>::count(acc, predicate);
}
CRIA_DETAIL_ACC bool syncAnd(Acc const& acc, bool predicate) {
    return detail::WholeRow<scope::Block>::all(acc, predicate);
}
CRIA_DETAIL_ACC bool syncOr(Acc const& acc, bool predicate) {
    return detail::WholeRow<scope::Block>::any(acc, predicate);
}

} // namespace onAcc
} // namespace cria
