#pragma once

#include <cria/platform/compiler.hpp>

#include <cmath>
#include <type_traits>

// The functions of <cmath> that some GPU compiler gets wrong, with overloads that put it right.
namespace cria::detail::mended {

using std::pow, std::remquo, std::sqrt;

#if CRIA_DETAIL_GPU_COMPILER && !defined(__NVCC__)
// clang's GPU headers keep C++98's overload, which returns a float. The attribute makes this one the better match.
CRIA_DETAIL_PRAGMA(clang diagnostic push)
CRIA_DETAIL_PRAGMA(clang diagnostic ignored "-Wgcc-compat")
CRIA_DETAIL_ACC double pow(float base, int power) __attribute__((enable_if(true, ""))) {
    return std::pow(double{base}, static_cast<double>(power));
}
#if defined(__CUDA__) && !defined(__FAST_MATH__)
// Its root of a float is approximate on NVIDIA's GPUs, and clang 19 has no flag against that.
CRIA_DETAIL_ACC float sqrt(float x) __attribute__((enable_if(true, ""))) { return __fsqrt_rn(x); }
#endif
CRIA_DETAIL_PRAGMA(clang diagnostic pop)
#elif defined(__NVCC__)
// nvcc has only the host's template for mixed arguments.
template <class A, class B>
    requires std::is_same_v<decltype(std::fmod(A{}, B{})), double>
CRIA_DETAIL_HOST_ACC double remquo(A x, B y, int* quotient) {
    return std::remquo(static_cast<double>(x), static_cast<double>(y), quotient);
}
#endif

} // namespace cria::detail::mended
