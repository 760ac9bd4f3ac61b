#pragma once

#include <cria/backend/gpu/entry.hpp>
#include <cria/backend/runtime.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend {

template <class Kernel>
constexpr unsigned minBlocksOf() {
    if constexpr (requires { Kernel::minBlocks; }) {
        static_assert(maxThreadsOf<Kernel>() != 0, "cria: a kernel with minBlocks needs maxThreads too");
        return Kernel::minBlocks;
    } else {
        return 0;
    }
}

/// Never launched. The host reads the size from its attributes, so that no launch pays for comparing it.
template <class Kernel>
__global__ void yardstick(unsigned index) {
    __shared__ unsigned char volatile bytes[sizeof(Kernel)];
    bytes[index] = 0;
}

template <class Kernel>
void const* yardstickOf() {
    if constexpr (!capturesMayDiffer) return nullptr;
    else if constexpr (std::is_default_constructible_v<Kernel>) return nullptr;
    else return reinterpret_cast<void const*>(&yardstick<Kernel>);
}

template <bool Cover, class Kernel, class... Args>
KernelInfo& kernelInfo() {
    constexpr unsigned own = maxThreadsOf<Kernel>();
    constexpr unsigned bound = own == 0 && Cover ? Tuned<tuning::Cover>::threads : own;
    static KernelInfo info{signatureOf<Kernel>(),
                           reinterpret_cast<void const*>(&run<Kernel, bound, minBlocksOf<Kernel>(), Args...>),
                           bound,
                           sizeof(Kernel),
                           largeSharedBytesOf<Kernel>(),
                           yardstickOf<Kernel>()};
    return info;
}

template <bool Cover, class Kernel, class... Args>
void launch(Queue& queue, Shape const& shape, Kernel const& kernel, Args const&... args) {
    std::size_t alignment = alignof(Kernel);
    ((alignment = extreme<true>(alignment, alignof(Args))), ...);
    void const* pointers[] = {__builtin_addressof(kernel), __builtin_addressof(args)...};
    static constexpr std::size_t sizes[] = {sizeof(Kernel), sizeof(Args)...};
    queue.launch(kernelInfo<Cover, Kernel, Args...>(), shape, {pointers, sizes, 1 + sizeof...(Args), alignment});
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend
