#pragma once

#include <cria/backend/config.hpp>

// docs/architecture.md lists what a backend supplies.
#if !CRIA_DETAIL_COMPILES_KERNELS
#error "cria: this header is for kernel code; compile this file for the backend with cria_enable()"
#elif defined(CRIA_BACKEND_CUDA)
#include <cria/backend/cuda/atomicTable.hpp>
#include <cria/backend/cuda/barrierTable.hpp>
#include <cria/backend/cuda/copyTable.hpp>
#include <cria/backend/cuda/warp.hpp>
#include <cria/backend/gpu/launch.hpp>
#elif defined(CRIA_BACKEND_HIP)
#include <cria/backend/gpu/launch.hpp>
#include <cria/backend/hip/atomicTable.hpp>
#include <cria/backend/hip/barrierTable.hpp>
#include <cria/backend/hip/warp.hpp>
#elif defined(CRIA_BACKEND_CHECK)
#include <cria/backend/check/atomicTable.hpp>
#include <cria/backend/check/barrierTable.hpp>
#include <cria/backend/cpu/entry.hpp>
#else
#include <cria/backend/cpu/atomicTable.hpp>
#include <cria/backend/cpu/barrierTable.hpp>
#include <cria/backend/cpu/entry.hpp>
#endif
