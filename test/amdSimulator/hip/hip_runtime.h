// Stands in for HIP's header, so that the hip backend's device source runs on the cpu backend's fibers.
// Every atomic yields, so lanes advance roughly in step and compare-and-swap loops really fail.
#pragma once

#include <cmath>
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
namespace simulator {

struct Dim3 {
    unsigned x, y = 0, z = 0;
};

Dim3 threadIndex();
Dim3 blockIndex();
bool isShared(void const* pointer);
std::uintptr_t endOfArguments();
void yield();
[[noreturn]] void endProgram();
unsigned syncThreads(bool vote);
/// Names the lanes of the next wave operation. Without it, they are those that reach the same instruction together.
void together(std::uint64_t lanes);
std::uint64_t ballot(bool vote);
int permute(int byteAddress, int word);
int updateDpp(int old, int word, int control, int rows, int banks, bool orZero);
unsigned permuteAcrossRows(unsigned old, unsigned word, unsigned low, unsigned high, bool fetchInactive, bool orZero);

/// v_perm_b32, for selectors below 8.
inline unsigned permuteBytes(unsigned high, unsigned low, unsigned selectors) {
    unsigned result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        unsigned const selector = selectors >> shift & 0xff;
        result |= (selector < 4   ? low >> 8 * selector & 0xff
                   : selector < 8 ? high >> 8 * (selector - 4) & 0xff
                                  : 0)
                  << shift;
    }
    return result;
}

template <class T, class Step>
T update(T* cell, Step step) {
    yield();
    T old = *cell;
    for (T next = step(old); !__atomic_compare_exchange(cell, &old, &next, false, 0, 0);) next = step(old);
    return old;
}

template <class T>
T add(__attribute__((address_space(1))) T* cell, T term) {
    return update((T*)cell, [&](T old) { return old + term; });
}

} // namespace simulator

#define __host__
#define __device__
#define __global__
#define __constant__
#define __launch_bounds__(...)
#define __shared__ thread_local // A core runs one block at a time, unless the launch is cooperative.
#define threadIdx simulator::threadIndex()
#define blockIdx simulator::blockIndex()
extern simulator::Dim3 const blockDim, gridDim; // Only nativeAcc reads these, and nothing here calls it.

inline void __syncthreads() { simulator::syncThreads(false); }
inline int __syncthreads_count(int vote) { return static_cast<int>(simulator::syncThreads(vote != 0)); }
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote); }
inline int __syncthreads_and(int vote) { return __syncthreads_count(vote == 0) == 0; }
inline float rsqrtf(float x) { return 1 / std::sqrt(x); }
inline double rsqrt(double x) { return 1 / std::sqrt(x); }
inline void sincospi(double x, double* sine, double* cosine) { sincos(M_PI * x, sine, cosine); }

#define __cosf std::cos
#define __sinf std::sin
#define __builtin_amdgcn_exp2f std::exp2
#define __builtin_amdgcn_logf std::log2
#define __builtin_amdgcn_rcpf(x) (1 / (x))
#define __builtin_amdgcn_perm simulator::permuteBytes
#define CRIA_DETAIL_AMD_TOGETHER(lanes) simulator::together((lanes).bits())
#define __builtin_amdgcn_ballot_w64 simulator::ballot
#define __builtin_amdgcn_ds_bpermute simulator::permute
#define __builtin_amdgcn_readlane(word, lane) simulator::permute(4 * (lane), word)
#define __builtin_amdgcn_update_dpp simulator::updateDpp
#define __builtin_amdgcn_permlanex16 simulator::permuteAcrossRows
#define __builtin_amdgcn_wave_barrier() simulator::ballot(false)
#define __builtin_amdgcn_is_shared(pointer) simulator::isShared((void const*)(pointer))
#define __builtin_amdgcn_is_private(pointer) false // The host's atomics work on a stack too.
#define __builtin_amdgcn_implicitarg_ptr() simulator::endOfArguments()
#define __builtin_amdgcn_endpgm simulator::endProgram
#define __builtin_amdgcn_s_sleep(cycles) simulator::yield()
#define __builtin_amdgcn_fence(order, scope) __atomic_thread_fence(order)
#define __builtin_amdgcn_global_atomic_fadd_f32 simulator::add
#define __builtin_amdgcn_global_atomic_fadd_f64 simulator::add
#define __builtin_amdgcn_global_atomic_fadd_v2f16 simulator::add
#define __builtin_amdgcn_atomic_inc32(cell, limit, order, scope) \
    simulator::update(cell, [&](unsigned old) { return old >= (limit) ? 0 : old + 1; })
#define __builtin_amdgcn_atomic_dec32(cell, limit, order, scope) \
    simulator::update(cell, [&](unsigned old) { return old == 0 || old > (limit) ? (limit) : old - 1; })

// clang has the scoped atomics on every target. These are the ones that a thread may spin on.
#define __hip_atomic_load(...) (simulator::yield(), __hip_atomic_load(__VA_ARGS__))
#define __hip_atomic_exchange(...) (simulator::yield(), __hip_atomic_exchange(__VA_ARGS__))
#define __hip_atomic_fetch_add(...) (simulator::yield(), __hip_atomic_fetch_add(__VA_ARGS__))
#define __hip_atomic_compare_exchange_strong(...) \
    (simulator::yield(), __hip_atomic_compare_exchange_strong(__VA_ARGS__))
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
