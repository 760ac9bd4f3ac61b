#pragma once

#include <cria/backend/gpu/blockBarrier.hpp>
#include <cria/backend/hip/warp.hpp>

// AMD's builtin barriers. There is no split one, and none wider than a block.
namespace cria::detail {

// No instruction comes of this: it only stops the compiler from moving code across it.
template <class Target>
struct BuiltinBarrier<WholeBarrier, scope::Warp, Target> : Builtin {
    static CRIA_DETAIL_ACC void sync(Acc const& acc, LaneMask lanes) {
        backend::fence<scope::Warp, order::Release>(acc);
        CRIA_DETAIL_AMD_TOGETHER(lanes);
        __builtin_amdgcn_wave_barrier();
        backend::fence<scope::Warp, order::Acquire>(acc);
    }
};

template <class Target>
struct BuiltinBarrier<WholeBarrier, scope::Block, Target> : backend::SyncThreads {};

} // namespace cria::detail
