#pragma once

#include <cria/backend/check/checker.hpp>

#if defined(__has_feature)
#define CRIA_DETAIL_HAS_HOOKS __has_feature(thread_sanitizer)
#endif
#if !defined(__SANITIZE_THREAD__) && !CRIA_DETAIL_HAS_HOOKS
#error \
    "cria: the check backend would see nothing of this file; compile it in a target that links cria::cria, and keep its -fsanitize=thread"
#endif

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend {

// As on a GPU, so that the same threads touch the same elements.
inline constexpr bool sharesWorkContiguously = false;

template <class Body>
CRIA_DETAIL_ACC void runThread(Acc const& acc, Body body) {
    check::beginThread(placeOf(acc).block, placeOf(acc).thread, contextOf(acc), __builtin_frame_address(0));
    __atomic_signal_fence(__ATOMIC_SEQ_CST); // its hook shows that this code has hooks
    try {
        body.call(acc);
    } catch (...) {
        check::stopWatching();
        throw;
    }
    check::endThread();
}

template <class T, class Tag>
CRIA_DETAIL_ACC T* staticShared(Acc const& /*acc*/) {
    return static_cast<T*>(check::staticShared(&sharedKey<T, Tag>, sizeof(T), alignof(SharedStorage<T>)));
}

template <class Scope, class Order>
CRIA_DETAIL_ACC void fence(Acc const& /*acc*/) {
    check::fence(check::orderingOf<Scope, Order>);
}

/// The checker sees the polls themselves, and lets other threads run.
CRIA_DETAIL_ACC void pause(Acc const& /*acc*/, unsigned /*nanoseconds*/) {}

[[noreturn]] CRIA_DETAIL_ACC void exitThread(Acc const& acc) {
    check::stopWatching();
    cpu::abandon(*contextOf(acc).block);
}
[[noreturn]] CRIA_DETAIL_ACC void trap(Acc const& acc) { exitThread(acc); }

CRIA_DETAIL_ACC LaneMask ballot(Acc const& /*acc*/, LaneMask lanes, bool vote) {
    return check::exchange(lanes, vote, 0, 0).votes;
}

CRIA_DETAIL_ACC std::uint32_t shuffle(Acc const& /*acc*/, LaneMask lanes, std::uint32_t word, unsigned source) {
    return check::exchange(lanes, false, word, source).word;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend
