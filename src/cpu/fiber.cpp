#include "cpu/fiber.hpp"

#include "common/fail.hpp"
#include "common/process.hpp"

#include <atomic>
#include <cerrno>
#include <sys/mman.h>
#include <system_error>
#include <unistd.h>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu {
namespace {

/// With it a mapping is an odd number of pages, or the stacks would crowd into a few sets of the TLB.
std::size_t guardBytes() {
    auto const page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return (std::size_t{65536} / page | 1) * page;
}

std::size_t mappingBytes() { return guardBytes() + Fiber::stackBytes; }

/// A guard splits a mapping in two, and Linux allows a process about 65,000 of them.
struct Guards {
    static constexpr char const* name = "guards";
    static constexpr int budget = 20'000;
    std::atomic<int> count{0};
};

} // namespace

Fiber::Fiber(void (*function)(Fiber&)) : size_{stackBytes}, function_{function} {
    mapping_ = mmap(nullptr, mappingBytes(), PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping_ == MAP_FAILED)
        fail("enqueue: no memory for a thread's stack of ", stackBytes, " bytes (",
             std::generic_category().message(errno), ")");
    madvise(mapping_, mappingBytes(), MADV_NOHUGEPAGE);
    std::atomic<int>& guards = processWide<Guards>().count;
    guarded_ = guards < Guards::budget && mprotect(mapping_, guardBytes(), PROT_NONE) == 0;
    if (guarded_) ++guards;
    char* const bottom = static_cast<char*>(mapping_) + guardBytes();
    bottom_ = bottom;

    // Stacks that all began at one offset in their pages would compete for the same few cache sets.
    static std::atomic<std::size_t> created{0};
    std::size_t const usable = stackBytes - created++ * 7 % 64 * 64;
    using namespace boost::context::detail;
    auto const begin = [](transfer_t creator) {
        Fiber& self = arrive(jump_fcontext(creator.fctx, nullptr), nullptr);
        self.function_(self);
    };
    // switchTo can only resume a stack that has begun, so this one begins now and comes straight back.
    context_ = jump_fcontext(make_fcontext(bottom + usable, usable, begin), nullptr).fctx;
}

Fiber::~Fiber() {
    if (mapping_ == nullptr) return;
    // Frames that never returned have left their red zones behind.
    if (__asan_unpoison_memory_region != nullptr) __asan_unpoison_memory_region(bottom_, stackBytes);
    munmap(mapping_, mappingBytes());
    if (guarded_) --processWide<Guards>().count;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu
