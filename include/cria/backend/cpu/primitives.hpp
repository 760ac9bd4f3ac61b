#pragma once

#include <cria/backend/cpu/scheduler.hpp>
#include <cria/backend/tables.hpp>

namespace cria::detail::backend {

using KernelTarget = target::Host;
using KnownTargets = TargetList<target::Host>;
using ConfiguredTargets = KnownTargets;

inline constexpr unsigned maxWarpSize = 64;
inline constexpr bool sharesWorkContiguously = true;
inline constexpr bool lanesRunTogether = false;
inline constexpr bool atomicsTakeOrder = true;

/// Lives on the thread's stack. In a kernel that never blocks, the compiler can see that it never changes.
struct Context {
    static constexpr int fullPatience = 4096;

    cpu::Block* block;
    unsigned char* shared;
    std::uint32_t warpSize;
    int patience = fullPatience;
    bool hasBlocked = false;
};

CRIA_DETAIL_ACC Context& contextOf(Acc const& acc) { return *placeOf(acc).context; }

/// For any call that may suspend the thread: the block's later threads then move to other fibers.
CRIA_DETAIL_ACC cpu::Block& blocking(Acc const& acc) {
    contextOf(acc).hasBlocked = true;
    return *contextOf(acc).block;
}

template <class Bytes>
Place nativePlace(Bytes /*sharedBytes*/) {
    static_assert(sizeof(Bytes) == 0, "cria: nativeAcc is for __global__ functions, which this backend does not have");
    return {};
}

CRIA_DETAIL_ACC unsigned warpSize(Acc const& acc) { return contextOf(acc).warpSize; }

CRIA_DETAIL_ACC bool isShared(Acc const& acc, void const* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(contextOf(acc).shared) <
           cpu::sharedCapacity;
}

template <class T, class Tag>
CRIA_DETAIL_ACC T* staticShared(Acc const& acc) {
    static char key; // Writable, so that no linker merges two of them.
    return static_cast<T*>(
        cpu::staticShared(*contextOf(acc).block, &key, sizeof(SharedStorage<T>), alignof(SharedStorage<T>)));
}

template <std::size_t Alignment>
CRIA_DETAIL_ACC void* dynamicShared(Acc const& acc) {
    return contextOf(acc).shared;
}

template <class Word>
CRIA_DETAIL_ACC Word loadReadOnly(Word const* pointer) {
    Word word;
    __builtin_memcpy(&word, pointer, sizeof word);
    return word;
}

template <class Order>
inline constexpr int hostOrder = isSeqCst<Order>    ? __ATOMIC_SEQ_CST
                                 : isRelaxed<Order> ? __ATOMIC_RELAXED
                                 : !Order::releases ? __ATOMIC_ACQUIRE
                                 : !Order::acquires ? __ATOMIC_RELEASE
                                                    : __ATOMIC_ACQ_REL;

template <class Scope, class Order>
CRIA_DETAIL_ACC void fence(Acc const& /*acc*/) {
    __atomic_thread_fence(hostOrder<Order>);
}

CRIA_DETAIL_ACC void pause(Acc const& acc, unsigned /*nanoseconds*/) {
    contextOf(acc).patience = Context::fullPatience;
    cpu::yield(blocking(acc), acc.threadIndex());
}

[[noreturn]] CRIA_DETAIL_ACC void exitThread(Acc const& acc) { cpu::abandon(*contextOf(acc).block); }
[[noreturn]] CRIA_DETAIL_ACC void trap(Acc const& acc) { exitThread(acc); }

CRIA_DETAIL_ACC LaneMask activeLanes(Acc const& acc) { return LaneMask{1} << (acc.threadIndex() % warpSize(acc)); }

CRIA_DETAIL_ACC LaneMask ballot(Acc const& acc, LaneMask lanes, bool vote) {
    return cpu::exchange(blocking(acc), acc.threadIndex(), lanes, vote, 0, 0).votes;
}

CRIA_DETAIL_ACC std::uint32_t shuffle(Acc const& acc, LaneMask lanes, std::uint32_t word, unsigned source) {
    return cpu::exchange(blocking(acc), acc.threadIndex(), lanes, false, word, source).word;
}

} // namespace cria::detail::backend
