#pragma once

#include <cria/backend/box.hpp>
#include <cria/onHost/queue.hpp>

#if CRIA_DETAIL_COMPILES_KERNELS
#include <cria/backend/loopKernels.hpp>
#endif

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::host {

#if CRIA_DETAIL_COMPILES_KERNELS

template <unsigned Items, std::size_t Dim, class Idx, class Body>
void enqueueTiles(onHost::Queue const& queue, Label label, Box<Dim, Idx> box,
                  Body const& body) { // NOLINT(misc-no-recursion)
    using Kernel = TileLoop<Body, Dim, Idx, Items>;
    using Tuning = Tuned<tuning::Loop>;
    Vec<Dim> const extents = box.extents;
    Tiling const tiling = tilingOf(&extents.template get<0>(), Dim, queue.device().properties(),
                                   {Tuning::threads, Tuning::width, Items, Tuning::threadsPerMultiprocessor});
    if (std::size_t const d = tiling.dimensionToSplit; d < Dim) {
        Box<Dim, Idx> rest = box;
        box.extents[d] /= 2;
        rest.lower[d] += box.extents[d];
        rest.extents[d] -= box.extents[d];
        host::enqueueTiles<Items>(queue, label, box, body);
        return host::enqueueTiles<Items>(queue, label, rest, body);
    }
    launchOwn(queueOf(queue),
              {.kind = Shape::Kind::loop, .blocks = tiling.blocks, .threads = tiling.threads, .label = label},
              Kernel{box, tiling, body});
}

/// Calls body(i...) or body(acc, i...) once for each index. The calls must be independent.
template <std::size_t Dim, class Idx, class Body>
void enqueueLoop(onHost::Queue const& queue, Label label, Box<Dim, Idx> const& box, Body const& body) {
    if (box.size() == 0) return;
    if constexpr (backend::sharesWorkContiguously) {
        std::size_t const most = queue.device().properties().multiprocessors * Tuned<tuning::Loop>::blocksPerCore;
        launchOwn(queueOf(queue),
                  {.kind = Shape::Kind::loop, .blocks = {1, 1, box.size() < most ? box.size() : most}, .label = label},
                  RowLoop<Body, Dim, Idx>{box, body});
    } else {
        // Both kernels are compiled, since only the result tells how many registers the body needs.
        using Tuning = Tuned<tuning::Loop>;
        using Unrolled = TileLoop<Body, Dim, Idx, Tuning::items>;
        if constexpr (Tuning::items > 1 && sizeof(Unrolled) <= maxArgumentBytes) {
            onHost::Device const device = queue.device();
            if (box.size() >= 2 * Tuning::threadsPerMultiprocessor * device.properties().multiprocessors &&
                registersOf(device.index(), backend::kernelInfo<false, Unrolled>()) <= Tuning::mostRegisters)
                return host::enqueueTiles<Tuning::items>(queue, label, box, body);
        }
        host::enqueueTiles<1>(queue, label, box, body);
    }
}

#else

template <std::size_t Dim, class Idx, class Body>
void enqueueLoop(onHost::Queue const& /*queue*/, Label /*label*/, Box<Dim, Idx> const& /*box*/, Body const& /*body*/) {
    isLaunchable<Body>();
}

#endif

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::host
