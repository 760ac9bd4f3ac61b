#include "cpu/block.hpp"

#include "common/fail.hpp"
#include "common/launchRules.hpp"
#include "cpu/worker.hpp"

#include <algorithm>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu {

Block::Block(Worker& worker) : worker_{worker}, shared_{std::make_unique_for_overwrite<SharedMemory>()} {}

void Block::begin(Job& job, std::uint32_t index, Block& cluster) {
    std::uint32_t const threads = job.grid.threads;
    job_ = &job;
    index_ = index;
    detached_ = 0;
    gate_ = {{}, threads};
    clusterGate_ = {{}, threads * job.grid.clusterBlocks};
    cluster_ = &cluster;
    cluster.members_[&cluster == this ? 0 : index % job.grid.clusterBlocks] = this;
    for (std::uint32_t warp = 0, first = 0; first < threads; ++warp, first += job.warpSize)
        warps_[warp] = {LaneMask::below(std::min(threads - first, job.warpSize)), {}};
    sharedUsed_ = withLargeShared(job.kernel, job.grid.sharedBytes);
    staticBytes_ = 0;
    sharedObjects_.clear();
    worker_.start(*this, 0);
}

void Block::run(Runner& runner) {
    auto const entry = reinterpret_cast<Entry>(const_cast<void*>(job_->kernel.entry));
    std::uint32_t const end =
        entry(job_->body, {&job_->grid, this, shared_->bytes, index_, runner.firstThread, job_->warpSize});
    if (job_->failed) worker_.abandon();
    retire(runner.firstThread, end);
}

/// The first time that a thread blocks, it keeps the runner and the later threads get another.
inline Runner& Block::detach(std::uint32_t thread) {
    Runner& runner = worker_.current();
    if (thread >= detached_) [[unlikely]] {
        detached_ = thread + 1;
        if (detached_ < job_->grid.threads) worker_.start(*this, detached_);
        if (runner.firstThread < thread) retire(std::exchange(runner.firstThread, thread), thread);
    }
    return runner;
}

void Block::retire(std::uint32_t first, std::uint32_t end) {
    gate_.expected -= end - first;
    cluster_->clusterGate_.expected -= end - first;
    openIfFull(gate_);
    openIfFull(cluster_->clusterGate_);
    if (hasEnded()) return;

    std::uint32_t const width = job_->warpSize;
    for (std::uint32_t index = first / width; index * width < end; ++index) {
        Warp& warp = warps_[index];
        warp.live &= ~LaneMask::below(end - index * width) | LaneMask::below(first - std::min(first, index * width));
        for (std::uint64_t left = warp.waiting.bits(); left != 0; left &= (left - 1) & warp.waiting.bits())
            meetIfAllHere(index, LaneMask{left}.first());
    }
}

inline void Block::openIfFull(Gate& gate) {
    if (gate.arrived != gate.expected || gate.arrived == 0) return;
    gate.arrived = 0;
    gate.lastVotes = std::exchange(gate.votes, 0);
    worker_.ready().takeAll(gate.waiting);
}

void Block::yield(std::uint32_t thread) {
    worker_.ready().push(detach(thread));
    worker_.yield();
}

[[gnu::always_inline]] inline std::uint32_t Block::sync(std::uint32_t thread, bool vote, bool wholeCluster) {
    Runner& runner = detach(thread);
    Gate& gate = wholeCluster ? cluster_->clusterGate_ : gate_;
    gate.waiting.push(runner);
    ++gate.arrived;
    gate.votes += vote ? 1 : 0;
    openIfFull(gate);
    worker_.suspend();
    return gate.lastVotes;
}

Exchanged Block::exchange(std::uint32_t thread, LaneMask lanes, bool vote, std::uint32_t word, unsigned source) {
    Runner& runner = detach(thread);
    unsigned const lane = thread & (job_->warpSize - 1);
    if (!lanes.test(lane)) fail("a warp operation's mask does not hold the calling lane, ", lane);
    lanes_.resize(std::max<std::size_t>(lanes_.size(), job_->grid.threads));
    lanes_[thread] = {&runner, lanes, {}, word, source, vote};
    warps_[thread / job_->warpSize].waiting |= LaneMask{1} << lane;
    meetIfAllHere(thread / job_->warpSize, lane);
    worker_.suspend();
    return lanes_[thread].result;
}

/// Completes the operation that `lane` waits in, if every live lane of its mask waits with the same mask.
void Block::meetIfAllHere(std::uint32_t warpIndex, unsigned lane) {
    Warp& warp = warps_[warpIndex];
    Lane* const lanes = &lanes_[std::size_t{warpIndex} * job_->warpSize];
    LaneMask const group = lanes[lane].lanes & warp.live;
    if (group & ~warp.waiting) return;

    LaneMask votes;
    for (std::uint64_t left = group.bits(); left != 0; left &= left - 1) {
        unsigned const member = LaneMask{left}.first();
        if ((lanes[member].lanes & warp.live) != group) return;
        if (lanes[member].vote) votes |= LaneMask{1} << member;
    }
    for (std::uint64_t left = group.bits(); left != 0; left &= left - 1) {
        Lane& member = lanes[LaneMask{left}.first()];
        member.result = {votes, group.test(member.source) ? lanes[member.source].word : 0};
        worker_.ready().push(*member.runner);
    }
    warp.waiting &= ~group;
}

void* Block::staticShared(void const* key, std::size_t bytes, std::size_t alignment, std::size_t margin) {
    Block& first = *cluster_;
    for (SharedObject const& object : first.sharedObjects_)
        if (object.key == key) return shared_->bytes + object.offset;
    std::size_t const offset = ceilDiv(first.sharedUsed_ + margin, alignment) * alignment;
    first.sharedUsed_ = offset + bytes;
    if (first.sharedUsed_ > sharedCapacity)
        fail(first.sharedUsed_, " bytes of static and dynamic shared memory, but the CPU allows ", sharedCapacity);
    warnOfStaticShared(job_->kernel, first.staticBytes_ += bytes);
    first.sharedObjects_.push_back({key, offset});
    return shared_->bytes + offset;
}

void* Block::mapShared(void const* pointer, unsigned rank) {
    std::span const members{cluster_->members_.data(), job_->grid.clusterBlocks};
    if (rank >= members.size()) fail("mapShared: there is no block ", rank, " in a cluster of ", members.size());
    for (Block const* const member : members) {
        std::uintptr_t const offset =
            reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(member->shared_->bytes);
        if (offset < sharedCapacity) return members[rank]->shared_->bytes + offset;
    }
    fail("mapShared: the pointer is not to shared memory");
}

void Block::recordFailure(std::uint32_t thread) {
    std::string what = "cria: a kernel threw an exception";
    try {
        throw;
    } catch (std::exception const& error) {
        what = error.what();
    } catch (...) { // NOLINT(bugprone-empty-catch): there is nothing more to say of it
    }
    worker_.failJob(join(what, ", in thread ", thread, " of block ", index_));
}

std::string Block::describeWaits() const {
    unsigned inWarps = 0;
    for (std::uint32_t warp = 0; warp * job_->warpSize < job_->grid.threads; ++warp)
        inWarps += warps_[warp].waiting.count();
    return join("in block ", index_, ", ", gate_.arrived, " threads wait at a block barrier, ", inWarps,
                " in warp operations and ", gate_.expected - gate_.arrived - inWarps, " at a cluster barrier");
}

void yield(Block& block, std::uint32_t thread) { block.yield(thread); }
std::uint32_t syncBlock(Block& block, std::uint32_t thread, bool vote) { return block.sync(thread, vote, false); }
[[gnu::noinline]] void syncAlone() noexcept { asm volatile("" : : : "memory"); }
void syncCluster(Block& block, std::uint32_t thread) { block.sync(thread, false, true); }
Exchanged exchange(Block& block, std::uint32_t thread, LaneMask lanes, bool vote, std::uint32_t word, unsigned source) {
    return block.exchange(thread, lanes, vote, word, source);
}
void* staticShared(Block& block, void const* key, std::size_t bytes, std::size_t alignment, std::size_t margin) {
    return block.staticShared(key, bytes, alignment, margin);
}
void* mapShared(Block& block, void const* pointer, unsigned rank) { return block.mapShared(pointer, rank); }
void recordFailure(Block& block, std::uint32_t thread) { block.recordFailure(thread); }
void abandon(Block& block) { block.worker().abandon(); }

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu
