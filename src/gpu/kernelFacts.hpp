#pragma once

#include "gpu/kernelCalls.hpp"

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::gpu {

LaunchConfig configOf(KernelInfo& kernel, int device, Shape const& shape);

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::gpu
