#pragma once

#include "common/timeline.hpp"

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

/// The memory of a dead buffer. The queues whose work may still use it share this, and the last to let go releases it.
struct Remains {
    /// With a deleter, the memory is the user's.
    Remains(MemoryBlock const& memory, std::shared_ptr<HostTask> usersDeleter);
    Remains(Remains const&) = delete;
    Remains& operator=(Remains const&) = delete;
    ~Remains();

    [[nodiscard]] bool isOurs() const { return !deleter; }
    /// The caller releases it instead.
    MemoryBlock take();
    /// The same for all blocks of cria's own.
    std::vector<MemoryBlock> takeAll();

    MemoryBlock block;
    std::shared_ptr<HostTask> deleter;
    std::vector<std::shared_ptr<Remains>> batch; ///< further ones that end with it
};

/// Releases a block once the work that has been enqueued since its birth has ended. `home` is where it was allocated.
void retire(MemoryBlock const& block, std::shared_ptr<HostTask> deleter, std::uint64_t birth, Timeline* home);

/// Hands the blocks that have died beside many queues to those, once there are enough to be worth asking them all.
void retireBatchIfFull();

/// Waits while too much memory is held and the queues keep releasing some.
void waitForRoom();

/// Releases what it can without waiting. Returns whether more will come as work ends.
bool releaseEnded();

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
