#pragma once

#include "check/program/buffer.hpp"

// What lies at an address, outside a launch's own memory.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// The buffer that holds `address`, or whose margins do.
std::shared_ptr<Buffer> bufferNear(std::uintptr_t address);
/// The program's constant data around `address`, of which a GPU would have its own copy.
std::optional<Range> constantsAt(std::uintptr_t address);

/// Pages that are known to hold nothing of a buffer. Nearly all of the host's accesses end here.
struct QuietPages {
    static constexpr std::size_t pageBytes = 4096;

    std::atomic<std::uintptr_t>& slotOf(std::uintptr_t page) { return pages[page % pages.size()]; }
    std::array<std::atomic<std::uintptr_t>, 4096> pages{};
};

/// Null until this copy of the runtime has started, before which no hook may call it.
[[gnu::visibility("hidden")]] extern constinit QuietPages* quietPages;

[[gnu::always_inline]] inline bool isQuiet(void const* address) {
    std::uintptr_t const page = reinterpret_cast<std::uintptr_t>(address) / QuietPages::pageBytes;
    return quietPages == nullptr || quietPages->slotOf(page).load(std::memory_order_relaxed) == page;
}

/// Holds every lock of the buffers, or lets go of them: a child must not inherit one that is taken.
void lockBuffers(bool locked);
QuietPages& sharedQuietPages();

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
