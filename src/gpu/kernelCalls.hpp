#pragma once

#include "gpu/vendor.hpp"

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

struct KernelCalls {
    gpu::Status (*getAttributes)(GPU(FuncAttributes) *, void const* entry);
    gpu::Status (*allowSharedBytes)(void const* entry, int bytes);
    /// For LaunchConfig::function, on the current device.
    gpu::Status (*findFunction)(void** function, void const* entry);
    gpu::Status (*launch)(gpu::LaunchConfig const& config, void** arguments, GPU(Stream_t) stream);
    /// The blocks that the current device can hold at once.
    gpu::Status (*resident)(gpu::LaunchConfig const& config, unsigned multiprocessors, std::size_t& blocks);
    gpu::Status (*findVariable)(void** address, void const* symbol);
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
