#pragma once

#include <cria/backend/notes.hpp>
#include <cria/onHost/detail/layout.hpp>
#include <cria/onHost/detail/loop.hpp>
#include <cria/onHost/detail/scratch.hpp>

#if CRIA_DETAIL_COMPILES_KERNELS
#include <cria/backend/transposeKernel.hpp>
#endif

// Copies whose rows are not adjacent on both sides. A vendor's copy would move them element by element.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::host {

template <class T, std::size_t Dim>
struct CopyElement {
    Layout<T, Dim> to;
    Layout<T const, Dim> from;

    template <Integer... Indices>
    CRIA_DETAIL_HOST_ACC void operator()(Indices... indices) const {
        to(indices...) = from(indices...);
    }
};

template <class T, std::size_t Dim>
void copyByKernel(onHost::Queue const& queue, Layout<T, Dim> to, Layout<T const, Dim> from) {
    host::followMemory(to, from);
#if CRIA_DETAIL_COMPILES_KERNELS
    if constexpr (Dim > 1 && sizeof(T) <= 16 && !backend::sharesWorkContiguously) {
        using Kernel = Transpose<Layout<T, Dim>, Layout<T const, Dim>>;
        std::size_t narrowest = Dim - 1;
        for (std::size_t d = 0; d < Dim - 1; ++d)
            if (from.spacing(d) < from.spacing(narrowest)) narrowest = d;
        constexpr std::size_t least = Tuned<tuning::Transpose, T>::leastSide;
        if (narrowest != Dim - 1 && to.extents[narrowest] >= least && to.extents[Dim - 1] >= least) {
            to.swapDimensions(narrowest, Dim - 2);
            from.swapDimensions(narrowest, Dim - 2);
            Kernel const kernel{to, from};
            return launchOwn(
                queueOf(queue),
                {.blocks = kernel.blocks(), .threads = {1, 1, Kernel::maxThreads}, .label = labelOf("memcpy")}, kernel);
        }
    }
#endif
    host::enqueueLoop(queue, labelOf("memcpy"), Box<Dim, std::size_t>{{}, to.extents}, CopyElement<T, Dim>{to, from});
}

/// The sides have equal extents. A side that kernels cannot reach is staged, in the order of its own memory.
template <class T, std::size_t Dim>
void copyStrided(onHost::Queue const& queue, Layout<T, Dim> to, Layout<T const, Dim> from) {
    auto const copyRows = [&](auto const& target, auto const& source) {
        queueOf(queue).copy(target.elements(), source.elements(), sizeof(T));
    };
    host::followMemory(to, from);
    if (runtime::followsCopies || (to.strides[Dim - 1] == 1 && from.strides[Dim - 1] == 1)) return copyRows(to, from);
    bool const reachesTarget = reaches(queue.device().index(), to.data);
    bool const reachesSource = reaches(queue.device().index(), from.data);
    if (reachesTarget && reachesSource) return host::copyByKernel(queue, to, from);
    if (!reachesTarget && !reachesSource) return copyRows(to, from);

    if (reachesTarget) host::followMemory(from, to);
    Scratch const scratch{queue, to.size() * sizeof(T)};
    Layout<T, Dim> const staged{scratch.as<T>(), to.extents, denseStrides(to.extents)};
    if (reachesTarget) {
        copyRows(staged, from);
        host::copyByKernel<T, Dim>(queue, to, {staged.data, staged.extents, staged.strides});
    } else {
        host::copyByKernel(queue, staged, from);
        copyRows(to, staged);
    }
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::host
