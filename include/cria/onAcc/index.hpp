#pragma once

#include <cria/backend/backend.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::warps {

/// The threads that exist of the caller's `width` adjacent ones.
CRIA_DETAIL_ACC unsigned lanesLeft(Acc const& acc, unsigned width) {
    unsigned const remaining = acc.threadsPerBlock() - (acc.threadIndex() - (acc.threadIndex() & (width - 1)));
    return remaining < width ? remaining : width;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::warps

// The launch's shape as a Vec. Asked for fewer dimensions than the launch has, the slowest ones merge.
namespace cria::onAcc::inline CRIA_BACKEND_NAMESPACE {

template <std::size_t Dim>
CRIA_DETAIL_ACC Vec<Dim> threadIndex(Acc const& acc) {
    return detail::runtime::placeOf(acc).grid.threadAxes.template locate<Dim>(acc.threadIndex());
}

template <std::size_t Dim>
CRIA_DETAIL_ACC Vec<Dim> blockIndex(Acc const& acc) {
    return detail::runtime::placeOf(acc).grid.blockAxes.template locate<Dim>(detail::runtime::placeOf(acc).block);
}

template <std::size_t Dim>
CRIA_DETAIL_ACC Vec<Dim> threadsPerBlock(Acc const& acc) {
    return detail::runtime::placeOf(acc).grid.threadAxes.template extents<Dim>();
}

template <std::size_t Dim>
CRIA_DETAIL_ACC Vec<Dim> blocksPerGrid(Acc const& acc) {
    return detail::runtime::placeOf(acc).grid.blockAxes.template extents<Dim>();
}

template <std::size_t Dim>
CRIA_DETAIL_ACC Vec<Dim> globalIndex(Acc const& acc) {
    return blockIndex<Dim>(acc) * threadsPerBlock<Dim>(acc) + threadIndex<Dim>(acc);
}

/// An Acc for a __global__ function that cria did not launch. It has no device-scope barrier and no cluster rank.
template <class Bytes = unsigned>
CRIA_DETAIL_ACC Acc nativeAcc(Bytes dynamicSharedBytes = 0) {
    return Acc{detail::backend::nativePlace(static_cast<std::uint32_t>(dynamicSharedBytes))};
}

namespace warp {

/// The most lanes that a warp can have on this backend, for sizing arrays.
inline constexpr unsigned maxSize = detail::backend::maxWarpSize;

CRIA_DETAIL_ACC unsigned size(Acc const& acc) { return detail::backend::warpSize(acc); }
CRIA_DETAIL_ACC unsigned lane(Acc const& acc) { return acc.threadIndex() & (size(acc) - 1); }
/// The warp's rank in its block.
CRIA_DETAIL_ACC unsigned index(Acc const& acc) { return acc.threadIndex() / size(acc); }
/// The warps in the block.
CRIA_DETAIL_ACC unsigned count(Acc const& acc) { return (acc.threadsPerBlock() + size(acc) - 1) / size(acc); }
CRIA_DETAIL_ACC LaneMask lanesBelow(Acc const& acc) { return LaneMask::below(lane(acc)); }

/// The lanes that exist: fewer than size() in a block's last, partial warp.
CRIA_DETAIL_ACC unsigned laneCount(Acc const& acc) { return detail::warps::lanesLeft(acc, size(acc)); }

} // namespace warp
} // namespace cria::onAcc::inline CRIA_BACKEND_NAMESPACE
