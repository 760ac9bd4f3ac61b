#include "bugs.hpp"

namespace bugs {

BUG(NeighbourMayNotHaveStarted, "out of bounds", .blocks = 2, .threads = 32, .clusterBlocks = 2) {
    if (fixed) sync(acc, scope::cluster);
    mapShared(acc, tile, 1 - acc.blockIndexInCluster())->at[t] = t; // <
    sync(acc, scope::cluster);
    out[32 * b + t] = tile->at[t];
}

BUG(NeighbourMayHaveEnded, "out of bounds", .blocks = 4, .threads = 32, .clusterBlocks = 2) {
    tile->at[t] = t;
    sync(acc, scope::cluster);
    if (b % 2 == 0) out[32 * b + t] = mapShared(acc, tile, 1)->at[t]; // <
    if (fixed) sync(acc, scope::cluster);
}

BUG(BlockBarrierForANeighboursData, "data race", .blocks = 2, .threads = 32, .clusterBlocks = 2) {
    sync(acc, scope::cluster);
    tile->at[t] = t; // <
    sync(acc, Choose<fixed, scope::Cluster, scope::Block>{});
    out[32 * b + t] = mapShared(acc, tile, 1 - acc.blockIndexInCluster())->at[t]; // <
    sync(acc, scope::cluster);
}

BUG(BlockScopeInANeighbour, "scope too narrow", .blocks = 2, .threads = 32, .clusterBlocks = 2) {
    tile->at[t] = 0;
    sync(acc, scope::cluster);
    atomicAdd(acc, &mapShared(acc, tile, 0)->at[0], 1, Choose<fixed, scope::Cluster, scope::Block>{}); // <
    sync(acc, scope::cluster);
}

BUG(BlocksBarrierInANeighbour, "scope too narrow", .blocks = 2, .threads = 32, .clusterBlocks = 2) {
    auto* const barrier = shared<Barrier<Choose<fixed, scope::Cluster, scope::Block>>>(acc);
    if (t == 0) barrier->init(acc, 32);
    sync(acc, scope::cluster);
    mapShared(acc, barrier, 1 - acc.blockIndexInCluster())->arrive(acc); // <
    barrier->waitParity(acc, 0);
}

BUG(NeighboursMemoryNeverSet, "uninitialised shared memory", .blocks = 2, .threads = 32, .clusterBlocks = 2) {
    if (fixed || b == 0) tile->at[t] = t;
    sync(acc, scope::cluster);
    out[32 * b + t] = mapShared(acc, tile, 1 - acc.blockIndexInCluster())->at[t]; // <
    sync(acc, scope::cluster);
}

} // namespace bugs
