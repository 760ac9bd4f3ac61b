#pragma once

#include <cria/platform/compiler.hpp>
#include <cria/platform/dispatch.hpp>

#include <cmath>

// HIP's __logf and __fdividef are the exact functions, so AMD's instructions are named here.
// NOLINTBEGIN(modernize-use-std-numbers): one more header to parse
namespace cria::detail {

CRIA_DETAIL_HOST_ACC float approximateExp(float x) {
    CRIA_DISPATCH_TARGET(CRIA_IS_NVIDIA, (return __expf(x);), CRIA_IS_AMD,
                         (return __builtin_amdgcn_exp2f(x * static_cast<float>(M_LOG2E));), CRIA_ANY_TARGET,
                         (return std::exp(x);))
}

CRIA_DETAIL_HOST_ACC float approximateLog(float x) {
    CRIA_DISPATCH_TARGET(CRIA_IS_NVIDIA, (return __logf(x);), CRIA_IS_AMD,
                         (return __builtin_amdgcn_logf(x) * static_cast<float>(M_LN2);), CRIA_ANY_TARGET,
                         (return std::log(x);))
}

CRIA_DETAIL_HOST_ACC float approximateSin(float x) {
    CRIA_IF_TARGET(CRIA_IS_DEVICE, (return __sinf(x);), (return std::sin(x);))
}

CRIA_DETAIL_HOST_ACC float approximateCos(float x) {
    CRIA_IF_TARGET(CRIA_IS_DEVICE, (return __cosf(x);), (return std::cos(x);))
}

CRIA_DETAIL_HOST_ACC float approximateQuotient(float x, float y) {
    CRIA_DISPATCH_TARGET(CRIA_IS_NVIDIA, (return __fdividef(x, y);), CRIA_IS_AMD,
                         (return x * __builtin_amdgcn_rcpf(y);), CRIA_ANY_TARGET, (return x / y;))
}

} // namespace cria::detail
// NOLINTEND(modernize-use-std-numbers)
