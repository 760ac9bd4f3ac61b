#pragma once

#include <cria/backend/config.hpp>

#include <boost/context/detail/fcontext.hpp>

#include <cstddef>
#include <span>

// Weak, so that a library built without AddressSanitizer serves a program built with it.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fakeStack, void const* bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fakeStack, void const** oldBottom, std::size_t* oldSize);
[[gnu::weak]] void __asan_unpoison_memory_region(void const volatile* address, std::size_t size);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu {

/// A stack, and where it was left. Boost.Context's own fiber class has sanitizer annotations only in its
/// system-call-per-switch build, so this uses the switch underneath it.
class Fiber {
public:
    /// As much as a GPU gives a thread. Only the pages that are touched take memory.
    static constexpr std::size_t stackBytes = std::size_t{512} * 1024;

    /// The calling thread's own stack.
    Fiber() = default;
    /// A new stack, on which `function` starts at the first switch. It must never return.
    explicit Fiber(void (*function)(Fiber&));
    Fiber(Fiber const&) = delete;
    Fiber& operator=(Fiber const&) = delete;
    ~Fiber();

    /// Suspends this fiber, which must be the running one.
    void switchTo(Fiber& target) {
        void* fakeStack = nullptr;
        if (__sanitizer_start_switch_fiber != nullptr)
            __sanitizer_start_switch_fiber(&fakeStack, target.bottom_, target.size_);
        target_ = &target;
        // A plain jump resumes without a return, which throws off the processor's prediction of the following ones.
        arrive(boost::context::detail::ontop_fcontext(target.context_, this, [](auto transfer) { return transfer; }),
               fakeStack);
    }

    void prefetch() const {
        for (std::size_t line = 0; line < 3; ++line) __builtin_prefetch(static_cast<char const*>(context_) + 64 * line);
    }

    [[nodiscard]] std::span<char const> stack() const { return {static_cast<char const*>(bottom_), size_}; }

    /// Whether the address lies just beyond the stack's end.
    [[nodiscard]] bool isGuard(void const* address) const { return address >= mapping_ && address < bottom_; }

private:
    static Fiber& arrive(boost::context::detail::transfer_t transfer, void* fakeStack) {
        Fiber& from = *static_cast<Fiber*>(transfer.data);
        from.context_ = transfer.fctx;
        if (__sanitizer_finish_switch_fiber != nullptr)
            __sanitizer_finish_switch_fiber(fakeStack, &from.bottom_, &from.size_);
        return *from.target_;
    }

    boost::context::detail::fcontext_t context_ = nullptr;
    Fiber* target_ = nullptr;
    void const* bottom_ = nullptr;
    std::size_t size_ = 0;
    void (*function_)(Fiber&) = nullptr;
    void* mapping_ = nullptr;
    bool guarded_ = false;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu
