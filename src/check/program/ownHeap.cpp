#include "check/program/ownHeap.hpp"

#include "check/program/buffers.hpp"
#include "check/program/host.hpp"
#include "common/process.hpp"

#include <memory_resource>
#include <mutex>
#include <sys/mman.h>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

class Pages final : public std::pmr::memory_resource {
    void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
        void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED) throw std::bad_alloc{};
        return pages;
    }
    void do_deallocate(void* pages, std::size_t bytes, std::size_t /*alignment*/) override { munmap(pages, bytes); }
    [[nodiscard]] bool do_is_equal(memory_resource const& other) const noexcept override { return this == &other; }
};

struct Heap {
    static constexpr char const* name = "checker's heap";

    std::mutex mutex;
    Pages pages;
    std::pmr::unsynchronized_pool_resource pool{{.max_blocks_per_chunk = 0, .largest_required_pool_block = 4096},
                                                &pages};
};

/// A hook on the heap's own lock, or in a signal handler, would want the heap again.
template <class Use>
auto withPool(Use use) {
    std::optional<Hidden> hidden;
    if (quietPages != nullptr) hidden.emplace();
    Heap& heap = processWide<Heap>();
    std::scoped_lock const lock{heap.mutex};
    return use(heap.pool);
}

} // namespace

void* takeOwn(std::size_t bytes) {
    return withPool([&](auto& pool) { return pool.allocate(bytes); });
}

void giveOwn(void* block, std::size_t bytes) {
    withPool([&](auto& pool) { pool.deallocate(block, bytes); });
}

void lockOwnHeap(bool locked) { locked ? processWide<Heap>().mutex.lock() : processWide<Heap>().mutex.unlock(); }

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
