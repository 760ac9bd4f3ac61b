#include "support.hpp"

namespace test::clusters {

using Row = Pack<unsigned, 100>;

DEVICE_TEST(Cluster, BlocksReadAndWriteEachOthersObjects) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors) {
        // Blocks come to their objects in different orders.
        unsigned const rank = acc.blockIndexInCluster(), width = acc.blocksPerCluster(), t = acc.threadIndex();
        if (rank % 2 == 1) onAcc::shared<Row, int>(acc);
        Row* const outbox = onAcc::shared<Row>(acc);
        Row* const inbox = onAcc::shared<Row, int>(acc);
        unsigned* const dynamic = onAcc::dynamicShared<unsigned>(acc).data();
        unsigned const next = (rank + 1) % width, previous = (rank + width - 1) % width;
        auto const mark = [&](unsigned block) { return scramble((acc.blockIndex() - rank + block) * 100 + t); };
        (*outbox)[t] = dynamic[t] = mark(rank);
        onAcc::sync(acc, scope::cluster);
        Row* const theirs = onAcc::mapShared(acc, inbox, next);
        (*theirs)[t] = mark(rank);
        expect(acc, errors, (*onAcc::mapShared<Row const>(acc, outbox, next))[t] == mark(next));
        expect(acc, errors, *onAcc::mapShared(acc, dynamic + t, previous) == mark(previous));
        onAcc::sync(acc, scope::cluster);
        expect(acc, errors, (*onAcc::mapShared(acc, theirs, rank))[t] == mark(previous));
    };
    for (unsigned const wanted : {1U, 3U, 8U})
        EXPECT_EQ(
            errorsIn(
                queue,
                ThreadSpec{.blocks = 24, .threads = 100, .sharedBytes = 400, .clusterBlocks = clusterOf(queue, wanted)},
                kernel),
            0U);
}

struct Ring {
    Row row;
    onAcc::Barrier<scope::Cluster> full, empty, joined;
};

DEVICE_TEST(Cluster, BlocksPassRowsRoundThroughBarriers) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors) {
        unsigned const rank = acc.blockIndexInCluster(), width = acc.blocksPerCluster(), t = acc.threadIndex();
        unsigned const previous = (rank + width - 1) % width;
        Ring* const own = onAcc::shared<Ring>(acc);
        if (t == 0) {
            own->full.init(acc, 100);
            own->empty.init(acc, 100);
            own->joined.init(acc, 100 * width);
        }
        onAcc::sync(acc, scope::cluster);
        Ring* const next = onAcc::mapShared(acc, own, (rank + 1) % width);
        for (unsigned round = 0; round < 9; ++round) {
            dawdle(acc, errors, round);
            next->row[99 - t] = scramble(round * 1000 + rank * 100 + 99 - t);
            next->full.arrive(acc);
            own->full.waitParity(acc, round);
            expect(acc, errors, own->row[t] == scramble(round * 1000 + previous * 100 + t));
            onAcc::mapShared(acc, own, previous)->empty.arrive(acc);
            own->empty.waitParity(acc, round);
        }
        // The first block alone goes on.
        if (rank != 0) return onAcc::mapShared(acc, own, 0)->joined.arriveAndDrop(acc);
        own->joined.arriveAndWait(acc);
        own->joined.arriveAndWait(acc);
    };
    EXPECT_EQ(errorsIn(queue, ThreadSpec{.blocks = 12, .threads = 100, .clusterBlocks = clusterOf(queue, 4)}, kernel),
              0U);
}

// On a GPU each of these loses the device.
DEVICE_TEST(Cluster, RefusesWhatNoGpuCanDo) {
    if (onGpu() || std::string{backendName} == "hip") GTEST_SKIP() << "for the CPU";
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<int> global, int mistake) {
        Ring* const own = onAcc::shared<Ring>(acc);
        if (mistake == 0) onAcc::mapShared(acc, own, 2);
        if (mistake == 1) onAcc::mapShared(acc, global.data(), 0);
        if (mistake == 2) onAcc::mapShared(acc, own, 1 - acc.blockIndexInCluster())->full.waitParity(acc, 1);
    };
    ThreadSpec const pair{.blocks = 2, .clusterBlocks = 2};
    EXPECT_ERROR(after(queue, pair, std::vector{0}, kernel, 0), "no block 2 in a cluster of 2");
    EXPECT_ERROR(after(queue, pair, std::vector{0}, kernel, 1), "mapShared", "to shared memory");
    EXPECT_ERROR(after(queue, pair, std::vector{0}, kernel, 2), "only the block that holds a Barrier");
}

} // namespace test::clusters
