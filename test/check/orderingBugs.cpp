#include "bugs.hpp"

#include <cstring>

namespace bugs {

BUG(PlainCounter, "data race", .blocks = 4) {
    if (fixed) atomicAdd(acc, data, 1);
    else data[0] += 1; // <
}

BUG(MissingBarrier, "data race", .threads = 128) {
    tile->at[t] = t; // <
    if (fixed) sync(acc, scope::block);
    out[t] = tile->at[127 - t]; // <
}

BUG(TileReusedTooSoon, "data race", .threads = 128) {
    for (int round = 0; round < 2; ++round) {
        tile->at[t] = t + round; // <
        sync(acc, scope::block);
        out[t] += tile->at[127 - t]; // <
        if (fixed) sync(acc, scope::block);
    }
}

BUG(WarpSynchronousReduction, "data race", .threads = 32) {
    int volatile* const sums = tile->at;
    sums[t] = t;
    sync(acc, scope::warp);
    for (int step = 16; step > 0; step /= 2) {
        if (t < step) sums[t] = sums[t] + sums[t + step]; // <
        if (fixed) sync(acc, scope::warp);
    }
}

BUG(ShuffleAsBarrier, "data race", .threads = 32) {
    tile->at[t] = t; // <
    int const other = warp::shflXor(acc, t, 1);
    if (fixed) sync(acc, scope::warp);
    out[t] = tile->at[other]; // <
}

BUG(WarpBarrierForBlock, "data race", .threads = 128) {
    tile->at[t] = t; // <
    sync(acc, Choose<fixed, scope::Block, scope::Warp>{});
    out[t] = tile->at[127 - t]; // <
}

BUG(BlockBarrierForGrid, "data race", .blocks = 2, .threads = 32, .cooperative = true) {
    data[b * 32 + t] = t; // <
    sync(acc, Choose<fixed, scope::Device, scope::Block>{});
    out[b * 32 + t] = data[(1 - b) * 32 + t]; // <
}

BUG(StencilInPlace, "data race", .threads = 128) {
    int const sum = data[t] + data[t + 1]; // <
    (fixed ? out : data)[t] = sum;         // <
}

BUG(ScanInPlace, "data race", .threads = 128) {
    tile->at[t] = 1;
    for (int step = 1; step < 128; step *= 2) {
        sync(acc, scope::block);
        int const left = t >= step ? tile->at[t - step] : 0; // <
        if (fixed) sync(acc, scope::block);
        tile->at[t] += left; // <
    }
}

BUG(BlockIndexForgotten, "data race", .blocks = 2, .threads = 64) {
    out[fixed ? b * 64 + t : t] = b; // <
}

BUG(BinsClearedWithoutBarrier, "data race", .threads = 128) {
    tile->at[t] = 0; // <
    if (fixed) sync(acc, scope::block);
    atomicAdd(acc, &tile->at[t % 4], 1, scope::block); // <
}

BUG(PlainReadOfAtomic, "data race", .blocks = 4) {
    atomicAdd(acc, data, 1); // <
    if (fixed) out[b] = atomicLoad(acc, data);
    else out[b] = data[0]; // <
}

BUG(OverlappingBytes, "data race", .threads = 64) {
    auto* const bytes = reinterpret_cast<unsigned char*>(out);
    bytes[fixed ? t : t / 2] = static_cast<unsigned char>(t); // <
}

BUG(OverlappingMemcpy, "data race", .threads = 8) {
    int const own[7] = {t + 1};
    std::memcpy(out + t * (fixed ? 7 : 6), own, 7 * sizeof(int)); // <
}

BUG(MemsetByEveryThread, "data race (same value)", .threads = 8) {
    if (!fixed || t == 0) std::memset(out, 0, 40); // <
}

BUG(EveryThreadSetsAFlag, "data race (same value)", .blocks = 2, .threads = 64) {
    if (fixed) atomicStore(acc, flags, 1);
    else flags[0] = 1; // <
}

BUG(OneThreadSetsAnotherValue, "data race", .blocks = 2, .threads = 64) {
    if (fixed) atomicStore(acc, flags, t == 40 ? 2 : 1);
    else flags[0] = t == 40 ? 2 : 1; // <
}

BUG(RelaxedFlag, "data race", .blocks = 2, .cooperative = true) {
    if (b == 0) {
        data[0] = 1; // <
        atomicStore(acc, flags, 1, Choose<fixed, order::Release, order::Relaxed>{});
    } else {
        atomicWait(acc, flags, 0, order::acquire);
        out[0] = data[0]; // <
    }
}

BUG(WriteAfterRelease, "data race", .blocks = 2, .cooperative = true) {
    if (b == 0) {
        if (fixed) data[0] = 1;
        atomicStore(acc, flags, 1, order::release);
        if (!fixed) data[0] = 1; // <
    } else {
        atomicWait(acc, flags, 0, order::acquire);
        out[0] = data[0]; // <
    }
}

BUG(RelaxedLock, "data race", .blocks = 4) {
    while (atomicCas(acc, flags, 0, 1, Choose<fixed, order::Acquire, order::Relaxed>{}) != 0) {}
    data[0] += 1; // <
    atomicStore(acc, flags, 0, order::release);
}

BUG(LastBlockWithoutFence, "data race", .blocks = 4) {
    data[b] = b; // <
    if (fixed) memFence(acc, scope::device);
    if (atomicAdd(acc, flags, 1) != 3) return;
    memFence(acc, scope::device);
    out[0] = data[0] + data[1] + data[2] + data[3]; // <
}

BUG(TicketBeforeBarrier, "data race", .blocks = 2, .threads = 64) {
    data[b * 64 + t] = t; // <
    if (fixed) sync(acc, scope::block);
    bool const last = t == 0 && atomicAdd(acc, flags, 1, order::acqRel) == 1;
    if (syncOr(acc, last)) out[t] = data[t] + data[64 + t]; // <
}

BUG(HashValueAfterKey, "data race", .blocks = 2) {
    if (atomicCas(acc, flags, 0, 7, order::acqRel) == 0) {
        data[0] = 1; // <
        if (fixed) atomicStore(acc, flags + 1, 1, order::release);
    } else {
        if (fixed) atomicWait(acc, flags + 1, 0, order::acquire);
        out[0] = data[0]; // <
    }
}

BUG(VolatileFlag, "data race", .threads = 128) {
    int volatile* const flag = flags;
    if (fixed && t == 64) atomicStore(acc, flags, 1);
    if (fixed && t == 0) atomicWait(acc, flags, 0);
    if (!fixed && t == 64) *flag = 1;         // <
    while (!fixed && t == 0 && *flag == 0) {} // <
}

BUG(ReadBetweenArriveAndWait, "data race", .threads = 128) {
    if (t == 0) tile->barrier.init(acc, 128);
    sync(acc, scope::block);
    tile->at[t] = t; // <
    auto const token = tile->barrier.arrive(acc);
    if (fixed) tile->barrier.wait(acc, token);
    out[t] = tile->at[127 - t]; // <
    if (!fixed) tile->barrier.wait(acc, token);
}

BUG(BlockScopeCounter, "scope too narrow", .blocks = 1000) {
    atomicAdd(acc, data, 1, Choose<fixed, scope::Device, scope::Block>{}); // <
}

BUG(BlockScopeFloatMax, "scope too narrow", .blocks = 4) {
    using Scope = Choose<fixed, scope::Device, scope::Block>;
    atomicMax(acc, reinterpret_cast<float*>(data), 1.F + static_cast<float>(b), Scope{}); // <
}

BUG(WarpScopeCounter, "scope too narrow", .threads = 128) {
    atomicAdd(acc, data, 1, Choose<fixed, scope::Block, scope::Warp>{}); // <
}

BUG(OneSideTooNarrow, "scope too narrow", .blocks = 2) {
    if (b == 0) atomicAdd(acc, data, 1, scope::device);                        // <
    else atomicOr(acc, data, 2, Choose<fixed, scope::Device, scope::Block>{}); // <
}

BUG(BlockFenceForGrid, "scope too narrow", .blocks = 4) {
    data[b] = b;                                                 // <
    memFence(acc, Choose<fixed, scope::Device, scope::Block>{}); // <
    if (atomicAdd(acc, flags, 1, order::acquire) != 3) return;
    out[0] = data[0] + data[1] + data[2] + data[3]; // <
}

BUG(BlockAcquireFence, "scope too narrow", .blocks = 4) {
    data[b] = b; // <
    if (atomicAdd(acc, flags, 1, order::release) != 3) return;
    memFence(acc, Choose<fixed, scope::Device, scope::Block>{}, order::acquire); // <
    out[0] = data[0] + data[1] + data[2] + data[3];                              // <
}

BUG(BlockScopeLock, "scope too narrow", .blocks = 4) {
    using Scope = Choose<fixed, scope::Device, scope::Block>;
    while (atomicExch(acc, flags, 1, Scope{}, order::acquire) != 0) {} // <
    data[0] += 1;                                                      // <
    atomicStore(acc, flags, 0, Scope{}, order::release);               // <
}

BUG(CopyNeverAwaited, "copy not complete", .threads = 128) {
    memcpyAsync(acc, &tile->at[t], data + t, 1); // <
    if (fixed) waitCopies(acc);
    out[t] = tile->at[t]; // <
}

BUG(BarrierInsteadOfWaitCopies, "copy not complete", .threads = 128) {
    memcpyAsync(acc, &tile->at[t], data + t, 1); // <
    if (fixed) waitCopies(acc);
    sync(acc, scope::block);
    out[t] = tile->at[127 - t]; // <
}

BUG(CopyNotTiedToBarrier, "copy not complete", .threads = 128) {
    if (t == 0) tile->barrier.init(acc, 128);
    sync(acc, scope::block);
    memcpyAsync(acc, &tile->at[t], data + t, 1); // <
    if (fixed) tile->barrier.arriveOnCopies(acc);
    tile->barrier.arriveAndWait(acc);
    out[t] = tile->at[127 - t]; // <
}

BUG(SourceOverwrittenInFlight, "copy not complete", .threads = 128) {
    memcpyAsync(acc, &tile->at[t], data + t, 1); // <
    if (fixed) waitCopies(acc);
    data[t] = 1; // <
    waitCopies(acc);
}

} // namespace bugs
