// Takes the place of the host's half of a GPU launch: hands the backend's own __global__ entry to the cpu runtime.
#pragma once

#include <cria/backend/cpu/scheduler.hpp>
#include <cria/backend/gpu/entry.hpp>
#include <cria/backend/runtime.hpp>

#include <algorithm>

namespace simulator {

using cria::detail::runtime::Grid;
using cria::detail::runtime::cpu::ThreadRun;

/// Runs the first thread of `run`, and returns the index after it.
std::uint32_t runThread(ThreadRun const& run, void const* body, void (*call)(void const*, Grid const&));

template <class Body>
std::uint32_t entry(void const* body, ThreadRun const& run) {
    return runThread(run, body,
                     [](void const* erased, Grid const& grid) { (*static_cast<Body const*>(erased))(grid); });
}

} // namespace simulator

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend {

template <class Kernel, class... Args>
auto bind(Kernel const& kernel, Args const&... args) {
    return [=](Grid const& grid) { run<Kernel, 0, 0, Args...>({grid.threads, 0, grid.blocks}, kernel, args..., grid); };
}

template <bool Cover, class Kernel, class... Args>
KernelInfo& kernelInfo() {
    using Body = decltype(backend::bind(std::declval<Kernel>(), std::declval<Args>()...));
    static KernelInfo info{signatureOf<Kernel>(), reinterpret_cast<void const*>(&simulator::entry<Body>),
                           maxThreadsOf<Kernel>(), sizeof(Kernel), largeSharedBytesOf<Kernel>()};
    return info;
}

template <bool Cover, class Kernel, class... Args>
void launch(Queue& queue, Shape shape, Kernel const& kernel, Args const&... args) {
    if (Cover) {
        std::size_t const threads =
            (maxThreadsOf<Kernel>() == 0 ? Tuned<tuning::Cover>::threads : maxThreadsOf<Kernel>()) /
            KernelTarget::warpSize * KernelTarget::warpSize;
        shape = {.blocks = {1, 1, std::min<std::size_t>(ceilDiv(shape.blocks.product(), threads), 5)},
                 .threads = {1, 1, threads}};
    }
    auto const body = backend::bind(kernel, args...);
    void const* pointer = &body;
    std::size_t const size = sizeof body;
    queue.launch(kernelInfo<Cover, Kernel, Args...>(), shape, {&pointer, &size, 1, alignof(decltype(body))});
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend
