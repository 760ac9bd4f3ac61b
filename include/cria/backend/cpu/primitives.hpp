#pragma once

#include <cria/backend/cpu/context.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend {

inline constexpr bool sharesWorkContiguously = true;

template <class Body>
CRIA_DETAIL_ACC void runThread(Acc const& acc, Body body) {
    body.call(acc);
}

template <class T, class Tag>
CRIA_DETAIL_ACC T* staticShared(Acc const& acc) {
    return static_cast<T*>(cpu::staticShared(*contextOf(acc).block, &sharedKey<T, Tag>, sizeof(SharedStorage<T>),
                                             alignof(SharedStorage<T>), 0));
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

/// For a barrier or a warp operation: whether the thread has nobody to wait for.
CRIA_DETAIL_ACC bool meetsNobody(Acc const& acc) {
    refuseInLoop(acc);
    return acc.threadsPerBlock() == 1;
}

CRIA_DETAIL_ACC cpu::Exchanged exchange(Acc const& acc, LaneMask lanes, bool vote, std::uint32_t word,
                                        unsigned source) {
    if (meetsNobody(acc) && lanes.test(0)) return {LaneMask{vote ? 1U : 0U}, word};
    return cpu::exchange(blocking(acc), acc.threadIndex(), lanes, vote, word, source);
}

CRIA_DETAIL_ACC LaneMask ballot(Acc const& acc, LaneMask lanes, bool vote) {
    return exchange(acc, lanes, vote, 0, 0).votes;
}

CRIA_DETAIL_ACC std::uint32_t shuffle(Acc const& acc, LaneMask lanes, std::uint32_t word, unsigned source) {
    return exchange(acc, lanes, false, word, source).word;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend
