#include "check/launch.hpp"
#include "common/fail.hpp"

// Another block's shared memory exists only between that block's start and its end.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

bool knowsOfStart(Thread const& thread, BlockState const& owner) {
    Launch const& launch = *thread.launch;
    Clock const& known = thread.known.real;
    if (known.empty()) return false;
    for (std::uint64_t key = launch.blockKey(owner.rank); key < launch.blockKey(owner.rank + 1); ++key)
        if (launch.clocks.at(known, key) != 0) return true;
    return false;
}

[[noreturn]] void refuseVisit(Launch& launch, Party const& visitor, BlockState const& owner, bool isEarly) {
    launch.stop({Kind::outOfBounds,
                 {visitor},
                 join("The shared memory is that of block ", launch.blockIndexOf(owner.rank),
                      isEarly ? ", which may not have started. Put sync(acc, scope::cluster) before the access."
                              : ", which may have ended. Put sync(acc, scope::cluster) before the kernel's end.")});
}

} // namespace

std::span<BlockState> clusterOf(Thread const& thread) {
    Launch& launch = *thread.launch;
    std::uint32_t const width = launch.job.grid.clusterBlocks;
    std::uint32_t const index = thread.block->rank - launch.firstResident;
    return {&launch.blocks[width == 1 ? index : index - index % width], width};
}

BlockState* neighbourHolding(Thread const& thread, std::uintptr_t address) {
    for (BlockState& member : clusterOf(thread))
        if (member.shared != 0 && address - member.shared < cpu::sharedCapacity) return &member;
    return nullptr;
}

void* mapShared(void const* pointer, unsigned rank) {
    Unwatched const self;
    Thread& thread = self.thread;
    Launch& launch = *thread.launch;
    auto const address = reinterpret_cast<std::uintptr_t>(pointer);
    BlockState const* const owner = ownerOf(thread, address);
    auto const cluster = clusterOf(thread);
    if (owner == nullptr || rank >= cluster.size())
        launch.stop({Kind::outOfBounds,
                     {{launch.nameOf(thread), "calls mapShared", &lineOf(__builtin_return_address(0))}},
                     owner == nullptr ? "mapShared takes a pointer to shared memory."
                                      : join("There is no block ", rank, " in a cluster of ", cluster.size(), ".")});
    void* const mapped = cpu::mapShared(*thread.context->block, pointer, rank);
    cluster[rank].shared = reinterpret_cast<std::uintptr_t>(mapped) - (address - owner->shared);
    return mapped;
}

void visit(Thread& thread, BlockState& owner, Access const& access) {
    Launch& launch = *thread.launch;
    bool const isEarly = !knowsOfStart(thread, owner);
    if (isEarly || owner.living == 0) refuseVisit(launch, launch.partyOf(access), owner, isEarly);
    owner.visits[launch.threadKey(thread.block->rank, thread.index)] = access;
}

void seeVisitorsOff(Thread& thread) {
    BlockState& block = *thread.block;
    --block.living;
    if (block.visits.empty()) return;
    std::erase_if(block.visits,
                  [&](auto const& visit) { return happensBefore(visit.second, thread, thread.known.real); });
    if (block.living == 0 && !block.visits.empty())
        refuseVisit(*thread.launch, thread.launch->partyOf(block.visits.begin()->second), block, false);
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
