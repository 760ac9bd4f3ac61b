#pragma once

#include <cria/platform/compiler.hpp>

// A GPU build may hold plain C++ files too. They can use onHost, but cannot define or launch kernels.
#if defined(CRIA_BACKEND_CUDA)
struct CUstream_st;
#define CRIA_DETAIL_NATIVE_STREAM CUstream_st
#define CRIA_DETAIL_BACKEND_NAME "cuda"
#define CRIA_DETAIL_COMPILES_KERNELS CRIA_DETAIL_GPU_COMPILER
#elif defined(CRIA_BACKEND_HIP)
struct ihipStream_t;
#define CRIA_DETAIL_NATIVE_STREAM ihipStream_t
#define CRIA_DETAIL_BACKEND_NAME "hip"
#define CRIA_DETAIL_COMPILES_KERNELS CRIA_DETAIL_GPU_COMPILER
#elif defined(CRIA_BACKEND_CHECK)
#define CRIA_DETAIL_NATIVE_STREAM void
#define CRIA_DETAIL_BACKEND_NAME "check"
#define CRIA_DETAIL_COMPILES_KERNELS 1
#else
#define CRIA_DETAIL_NATIVE_STREAM void
#define CRIA_DETAIL_BACKEND_NAME "cpu"
#define CRIA_DETAIL_COMPILES_KERNELS 1
#endif

namespace cria {
namespace detail {
using NativeStream = CRIA_DETAIL_NATIVE_STREAM*;
} // namespace detail

/// The value of CRIA_BACKEND that this file was compiled for.
inline constexpr char const* backendName = CRIA_DETAIL_BACKEND_NAME;

} // namespace cria
