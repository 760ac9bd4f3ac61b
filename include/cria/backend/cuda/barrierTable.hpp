#pragma once

#include <cria/backend/cuda/warp.hpp>
#include <cria/backend/gpu/blockBarrier.hpp>

// NVIDIA's builtin barriers. There is none at device scope.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables {

template <class Target>
struct BuiltinBarrier<WholeBarrier, scope::Warp, Target> : Builtin {
    static CRIA_DETAIL_ACC void sync(Acc const& /*acc*/, LaneMask lanes) { __syncwarp(backend::memberMask(lanes)); }
};

template <class Target>
struct BuiltinBarrier<WholeBarrier, scope::Block, Target> : backend::SyncThreads {};

// Without a cluster attribute a block is its own cluster, so this is right for every launch.
template <class Target>
struct BuiltinBarrier<WholeBarrier, scope::Cluster, Target, When<Target::provides(target::sm90)>> : Builtin {
    static CRIA_DETAIL_ACC void sync(Acc const& /*acc*/) {
        asm volatile("barrier.cluster.arrive.release; barrier.cluster.wait.acquire;" : : : "memory");
    }
};

// mbarrier. An arrival releases and a successful test acquires, both at block scope.
template <class Target>
struct BuiltinBarrier<SplitBarrier, scope::Block, Target, When<Target::provides(target::sm80)>> : Builtin {
    static CRIA_DETAIL_ACC void init(Acc const& /*acc*/, void* word, unsigned threads) {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;"
                     :
                     : "r"(backend::sharedAddress(word)), "r"(threads)
                     : "memory");
    }

    static CRIA_DETAIL_ACC void invalidate(Acc const& /*acc*/, void* word) {
        asm volatile("mbarrier.inval.shared.b64 [%0];" : : "r"(backend::sharedAddress(word)) : "memory");
    }

    static CRIA_DETAIL_ACC std::uint64_t arrive(Acc const& /*acc*/, void* word) {
        std::uint64_t state = 0;
        asm volatile("mbarrier.arrive.shared.b64 %0, [%1];"
                     : "=l"(state)
                     : "r"(backend::sharedAddress(word))
                     : "memory");
        return state;
    }

    static CRIA_DETAIL_ACC void arriveAndDrop(Acc const& /*acc*/, void* word) {
        asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" : : "r"(backend::sharedAddress(word)) : "memory");
    }

// Hopper's try_wait suspends the thread in hardware; before it, threads poll.
#if CRIA_PROVIDES_SM_90
#define CRIA_DETAIL_PTX_TEST "{ .reg .pred p; mbarrier.try_wait"
#else
#define CRIA_DETAIL_PTX_TEST "{ .reg .pred p; mbarrier.test_wait"
#endif
#define CRIA_DETAIL_PTX_WAIT(qualifiers, ...)                                                           \
    for (unsigned done = 0; done == 0;) /* NOLINT(bugprone-infinite-loop): the asm sets it */           \
        asm volatile(CRIA_DETAIL_PTX_TEST qualifiers ".shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" \
                     : "=r"(done)                                                                       \
                     : "r"(backend::sharedAddress(word)), __VA_ARGS__                                   \
                     : "memory");

    static CRIA_DETAIL_ACC void wait(Acc const& /*acc*/, void* word, std::uint64_t state) {
        CRIA_DETAIL_PTX_WAIT("", "l"(state))
    }

    static CRIA_DETAIL_ACC void waitParity(Acc const& /*acc*/, void* word, unsigned parity) {
        CRIA_DETAIL_PTX_WAIT(".parity", "r"(parity))
    }
};

// The same at cluster scope. An arrival from another block gets no state.
template <class Target>
struct BuiltinBarrier<SplitBarrier, scope::Cluster, Target, When<Target::provides(target::sm90)>>
    : BuiltinBarrier<SplitBarrier, scope::Block, Target> {
    static CRIA_DETAIL_ACC std::uint64_t arrive(Acc const& acc, void* word) {
        std::uint64_t state = 0;
        if (backend::isShared(acc, word))
            asm volatile("mbarrier.arrive.release.cluster.shared::cta.b64 %0, [%1];"
                         : "=l"(state)
                         : "r"(backend::sharedAddress(word))
                         : "memory");
        else
            asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];"
                         :
                         : "r"(backend::sharedAddress(word))
                         : "memory");
        return state;
    }

    static CRIA_DETAIL_ACC void arriveAndDrop(Acc const& /*acc*/, void* word) {
        asm volatile("mbarrier.arrive_drop.release.cluster.shared::cluster.b64 _, [%0];"
                     :
                     : "r"(backend::sharedAddress(word))
                     : "memory");
    }

    static CRIA_DETAIL_ACC void wait(Acc const& /*acc*/, void* word, std::uint64_t state) {
        CRIA_DETAIL_PTX_WAIT(".acquire.cluster", "l"(state))
    }

    static CRIA_DETAIL_ACC void waitParity(Acc const& /*acc*/, void* word, unsigned parity) {
        CRIA_DETAIL_PTX_WAIT(".parity.acquire.cluster", "r"(parity))
    }
};
#undef CRIA_DETAIL_PTX_WAIT
#undef CRIA_DETAIL_PTX_TEST

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables
