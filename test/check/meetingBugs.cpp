#include "bugs.hpp"

namespace bugs {

BUG(ReturnBeforeBarrier, "divergent barrier", .threads = 128) {
    if (!fixed && t >= 64) return;
    sync(acc, scope::block); // <
    out[t] = t;
}

BUG(BarrierInEachBranch, "divergent barrier", .threads = 128) {
    if (fixed || t < 64) {
        out[t] = 1;
        sync(acc, scope::block); // <
    } else {
        data[t] = 2;
        sync(acc, scope::block); // <
    }
}

BUG(TwoBarriersOnOneLine, "divergent barrier", .threads = 128) {
    fixed || t < 64 ? sync(acc, scope::block) : sync(acc, scope::block); // <
}

BUG(TwoShufflesOnOneLine, "divergent warp", .threads = 32) {
    out[t] = fixed || t < 16 ? warp::shfl(acc, t, 0) : warp::shfl(acc, -t, 0); // <
}

BUG(HalfATileShuffles, "divergent warp", .threads = 32) {
    if (t < (fixed ? 8 : 4)) out[t] = warp::tile<8>(acc).shfl(t, 0); // <
}

BUG(TwoShufflesOfATileOnOneLine, "divergent warp", .threads = 32) {
    auto const eight = warp::tile<8>(acc);
    out[t] = t % (fixed ? 16 : 2) < (fixed ? 8 : 1) ? eight.shfl(t, 0) : eight.shfl(-t, 1); // <
}

BUG(BarrierInRaggedLoop, "divergent barrier", .threads = 64) {
    for (int i = t; i < (fixed ? 128 : 100); i += 64) {
        if (i < 100) out[i] = i;
        sync(acc, scope::block); // <
    }
}

BUG(BlockSkipsGridBarrier, "divergent barrier", .blocks = 2, .threads = 32, .cooperative = true) {
    if (fixed || b == 0) sync(acc, scope::device); // <
}

BUG(ShuffleInBranch, "divergent warp", .threads = 32) {
    if (t < 16) out[t] = warp::shflXor(acc, t, 1, fixed ? LaneMask::below(16) : ~LaneMask{}); // <
}

BUG(VoteSkippedBeforeBarrier, "divergent warp", .threads = 32) {
    if (fixed || t % 2 == 0) out[t] = warp::any(acc, t == 2) ? 1 : 0; // <
    sync(acc, scope::block);
}

BUG(LaneOutsideItsMask, "divergent warp", .threads = 32) {
    if (!fixed || t < 16) out[t] = warp::shfl(acc, t, 0, LaneMask::below(16)); // <
}

BUG(FlagNeverSet, "deadlock", .threads = 128) {
    if (t == 64) atomicStore(acc, flags + (fixed ? 0 : 1), 1);
    if (t == 0) atomicWait(acc, flags, 0); // <
}

BUG(LookBackByBlockIndex, "deadlock", .blocks = 16) {
    int const rank = fixed ? atomicAdd(acc, data, 1) : b;
    if (rank > 0) atomicWait(acc, flags + rank - 1, 0); // <
    atomicStore(acc, flags + rank, 1);
}

BUG(LockNotReleased, "deadlock", .blocks = 2) {
    while (atomicCas(acc, flags, 0, 1, order::acquire) != 0) {} // <
    if (fixed || ++data[0] > 1) atomicStore(acc, flags, 0, order::release);
}

BUG(EveryLaneTakesTheLock, "deadlock", .threads = 128) {
    if (fixed && warp::lane(acc) != 0) return;
    while (atomicCas(acc, flags, 0, 1, order::acquire) != 0) {} // <
    data[0] += 1;
    atomicStore(acc, flags, 0, order::release); // <
}

BUG(BarrierCountTooHigh, "deadlock", .threads = 64) {
    if (t == 0) tile->barrier.init(acc, fixed ? 64 : 128);
    sync(acc, scope::block);
    tile->barrier.arriveAndWait(acc); // <
}

BUG(OffByOne, "out of bounds", .threads = 257) {
    if (fixed ? t < size : t <= size) out[t] = t; // <
}

BUG(HaloBeforeTheBuffer, "out of bounds", .threads = 64) {
    if (!fixed || t > 0) out[t] = data[t - 1]; // <
}

BUG(SharedBytesCountElements, "out of bounds", .threads = 64, .sharedBytes = 64) {
    if (!fixed || t < 16) dynamicShared<int>(acc).data()[t] = t; // <
}

BUG(FreedBuffer, "out of bounds", .threads = 64) {
    out[t] = (fixed ? data : freed)[t]; // <
}

BUG(PackedCounter, "misaligned atomic", .threads = 1) {
    atomicAdd(acc, reinterpret_cast<long long*>(data + (fixed ? 2 : 1)), 1); // <
}

BUG(BinsNeverCleared, "uninitialised shared memory", .threads = 128) {
    if (fixed) tile->at[t] = 0;
    sync(acc, scope::block);
    atomicAdd(acc, &tile->at[t % 4], 1, scope::block); // <
}

BUG(TailOfTileNotLoaded, "uninitialised shared memory", .threads = 128) {
    if (fixed || t < 100) tile->at[t] = t < 100 ? data[t] : 0;
    sync(acc, scope::block);
    out[t] = tile->at[127 - t]; // <
}

BUG(HostVector, "host memory", .threads = 64) {
    out[t] = (fixed ? data : host)[t]; // <
}

} // namespace bugs
