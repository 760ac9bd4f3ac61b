#pragma once

#include <cria/platform/compiler.hpp>
#include <cria/platform/dispatch.hpp>

#include <cstdint>
#include <cstdio>

// How a kernel says why it stops. On AMD it leaves the text in host memory, because printf there takes dozens of
// registers, and keeps a kernel from starting at all on a bus without atomics.
namespace cria::detail {

#define CRIA_DETAIL_LAST_WORDS "cria: %s (%s is false) at %s:%d, in thread %u of block %u\n"

struct LastWords {
    using Text = char[1024];

    Text message, condition, file;
    int line;
    unsigned thread, block;
    unsigned isWritten;

    /// The text must be all zeros.
    static CRIA_DETAIL_HOST_ACC void write(Text& to, char const* from) {
        CRIA_UNROLL(1)
        for (unsigned i = 0; i + 1 < sizeof to && from[i] != 0; ++i) to[i] = from[i];
    }
};

/// The last 8 bytes of the arguments of a kernel that cria has launched. An address has 48 bits, and the seal above
/// them tells it from the arguments of a user's own kernel, where it would be a signalling NaN.
struct Mailbox {
    static constexpr std::uint64_t seal = std::uint64_t{0x7ff5} << 48;
    std::uint64_t sealed = 0;

    static Mailbox of(LastWords* words) { return {reinterpret_cast<std::uintptr_t>(words) ^ seal}; }
    /// Null if this is no mailbox.
    [[nodiscard]] CRIA_DETAIL_HOST_ACC LastWords* words() const {
        return reinterpret_cast<LastWords*>((sealed ^ seal) >> 48 == 0 ? sealed ^ seal : 0);
    }
};

#if CRIA_IS_NVIDIA
[[noreturn]] CRIA_DETAIL_ACC void trapKernel() {
    __trap();
    __builtin_unreachable();
}

[[noreturn, gnu::cold]] CRIA_FN_ACC inline void
printAndTrap(char const* message, char const* condition, char const* file, int line, unsigned thread, unsigned block) {
    printf(CRIA_DETAIL_LAST_WORDS, message, condition, file, line, thread, block);
    trapKernel();
}
#elif CRIA_IS_AMD
[[noreturn]] CRIA_DETAIL_ACC void trapKernel() { __builtin_trap(); }

[[noreturn, gnu::cold]] CRIA_FN_ACC inline void
printAndTrap(char const* message, char const* condition, char const* file, int line, unsigned thread, unsigned block) {
    // The caller has no Acc, but the hidden arguments begin where the kernel's own end.
    using Constant = __attribute__((address_space(4))) std::uint64_t const;
    LastWords* const words = Mailbox{((Constant*)__builtin_amdgcn_implicitarg_ptr())[-1]}.words();
    static unsigned isTaken = 0;
    if (words != nullptr && __atomic_exchange_n(&isTaken, 1, __ATOMIC_RELAXED) == 0) {
        LastWords::write(words->message, message);
        LastWords::write(words->condition, condition);
        LastWords::write(words->file, file);
        words->line = line;
        words->thread = thread;
        words->block = block;
        __atomic_store_n(&words->isWritten, 1, __ATOMIC_RELEASE);
    }
    // A trap stops the writer too, so all give it some milliseconds.
    __builtin_amdgcn_wave_barrier();
    CRIA_UNROLL(1)
    for (int turn = 0; turn < 2000; ++turn) __builtin_amdgcn_s_sleep(127);
    trapKernel();
}
#endif

} // namespace cria::detail
