#pragma once

#include <cria/backend/gpu/entry.hpp>
#include <cria/backend/runtime.hpp>

namespace cria::detail::backend {

template <class Kernel>
constexpr unsigned minBlocksOf() {
    if constexpr (requires { Kernel::minBlocks; }) {
        static_assert(maxThreadsOf<Kernel>() != 0, "cria: a kernel with minBlocks needs maxThreads too");
        return Kernel::minBlocks;
    } else {
        return 0;
    }
}

template <bool Cover, class Kernel, class... Args>
KernelInfo& kernelInfo() {
    constexpr unsigned own = maxThreadsOf<Kernel>();
    constexpr unsigned bound = own == 0 && Cover ? Tuned<tuning::Cover>::threads : own;
    static KernelInfo info{signatureOf<Kernel>(),
                           reinterpret_cast<void const*>(&run<Kernel, bound, minBlocksOf<Kernel>(), Args...>), bound,
                           sizeof(Kernel)};
    return info;
}

template <bool Cover, class Kernel, class... Args>
void launch(Stream& stream, Shape const& shape, Kernel const& kernel, Args const&... args) {
    void const* pointers[] = {nullptr, __builtin_addressof(kernel), __builtin_addressof(args)..., nullptr};
    static constexpr std::size_t sizes[] = {0, sizeof(Kernel), sizeof(Args)..., 0};
    stream.launch(kernelInfo<Cover, Kernel, Args...>(), shape, {pointers, sizes, 3 + sizeof...(Args), 0});
}

} // namespace cria::detail::backend
