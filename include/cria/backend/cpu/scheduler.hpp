#pragma once

#include <cria/backend/grid.hpp>
#include <cria/core/laneMask.hpp>

// What a kernel asks of the compiled fiber scheduler. Each call that takes a thread may run other threads meanwhile.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu {

class Block;

/// A block's shared memory is one range, with the dynamic part first.
inline constexpr std::size_t sharedCapacity = std::size_t{227} * 1024;

inline constexpr char const* noMeetingInLoops = "forEach's calls are independent, so they cannot use a barrier or a "
                                                "warp operation; launch a kernel with Queue::enqueue";

/// A run of a block's threads, which one fiber carries out in turn until one of them blocks.
struct ThreadRun {
    Grid const* grid;
    Block* block;
    unsigned char* shared;
    std::uint32_t blockIndex;
    std::uint32_t firstThread;
    std::uint32_t warpSize;
};

/// Returns the index after the last thread that it ran.
using Entry = std::uint32_t (*)(void const* body, ThreadRun const& run);

struct Exchanged {
    LaneMask votes;
    std::uint32_t word;
};

void yield(Block& block, std::uint32_t thread);
/// Returns the number of votes.
std::uint32_t syncBlock(Block& block, std::uint32_t thread, bool vote);
/// Does nothing, out of the compiler's sight: after a barrier even a lone thread may use memory as another type. With
/// an asm in its place, g++ would also forget the kernel's own variables.
void syncAlone() noexcept;
void syncCluster(Block& block, std::uint32_t thread);
/// Meets the other `lanes` of the warp, and gets their votes and the word of lane `source`.
Exchanged exchange(Block& block, std::uint32_t thread, LaneMask lanes, bool vote, std::uint32_t word, unsigned source);
/// `margin` bytes stay free before the object. All blocks of a cluster have it at the same offset.
void* staticShared(Block& block, void const* key, std::size_t bytes, std::size_t alignment, std::size_t margin);
/// Throws unless the pointer is to the cluster's shared memory, and the cluster has such a block.
void* mapShared(Block& block, void const* pointer, unsigned rank);
/// Keeps the exception being handled for the next wait. The launch ends once the thread's run has returned.
void recordFailure(Block& block, std::uint32_t thread);
[[noreturn]] void abandon(Block& block);

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu
