#include "support.hpp"

namespace test {

constexpr unsigned phases = 20;

/// In each phase every thread writes its own slot, meets the others, and reads a slot of another's.
template <class Meet>
CRIA_FN_ACC void passAround(Acc const& acc, View<unsigned> errors, unsigned* slots, std::size_t self,
                            std::size_t members, Meet meet) {
    for (unsigned phase = 0; phase < phases; ++phase) {
        unsigned* const row = slots + phase % 2 * members;
        dawdle(acc, errors, phase);
        row[self] = scramble(self + phase * members);
        meet(phase);
        std::size_t const other = (self + scramble(phase)) % members;
        expect(acc, errors, row[other] == scramble(other + phase * members));
    }
}

template <class Scope>
struct SyncAt {
    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> errors, View<unsigned> slots,
                                std::size_t members) const {
        std::size_t const self = acc.globalIndex() % members;
        passAround(acc, errors, &slots[2 * (acc.globalIndex() - self)], self, members,
                   [&](unsigned) { onAcc::sync(acc, Scope{}); });
    }
};

template <class Scope>
void expectOrdered(Queue const& queue, ThreadSpec const& spec, std::size_t members) {
    EXPECT_EQ(errorsIn(queue, spec, SyncAt<Scope>{}, filled(queue, 2 * spec.blocks * spec.threads, 0U), members), 0U)
        << members;
}

DEVICE_TEST(Sync, OrdersAWarp) {
    unsigned const lanes = queue.device().properties().warpSize;
    expectOrdered<scope::Warp>(queue, {.blocks = 3, .threads = 2 * lanes}, lanes);
    expectOrdered<scope::Warp>(queue, {.blocks = 3, .threads = 5}, 5);
}

DEVICE_TEST(Sync, OrdersABlockOfAnySize) {
    for (unsigned const threads : {1U, 33U, 1024U})
        expectOrdered<scope::Block>(queue, {.blocks = 5, .threads = threads}, threads);
}

DEVICE_TEST(Sync, TreatsAClusterOfOneBlockAsThatBlock) {
    expectOrdered<scope::Cluster>(queue, {.blocks = 3, .threads = 70}, 70);
}

DEVICE_TEST(Sync, OrdersAClusterOrRefusesIt) {
    auto const rank = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> ranks) {
        ranks[acc.blockIndex()] = acc.blockIndexInCluster();
        if (acc.blockIndex() == 0)
            ranks[6] = target::current == target::host || target::current.provides(target::sm90) ? 1 : 0;
    };
    ThreadSpec const spec{.blocks = 6, .clusterBlocks = 3};
    // Only a kernel for an architecture without clusters may refuse them, whatever the runtime reports.
    if (after(queue, ThreadSpec{}, std::vector(7, 0U), rank)[6] == 0) {
        EXPECT_ERROR(after(queue, spec, std::vector(7, 0U), rank), "3 blocks per cluster");
        return;
    }
    ASSERT_GE(queue.device().properties().maxClusterBlocks, 8U);
    EXPECT_EQ(after(queue, spec, std::vector(7, 0U), rank), (std::vector<unsigned>{0, 1, 2, 0, 1, 2, 1}));
    EXPECT_ERROR(after(queue, ThreadSpec{.blocks = 7, .clusterBlocks = 3}, std::vector(7, 0U), rank), "7 blocks",
                 "clusters of 3");
    expectOrdered<scope::Cluster>(queue, {.blocks = 12, .threads = 70, .clusterBlocks = 4}, 280);
    expectOrdered<scope::Device>(queue, {.blocks = 8, .threads = 70, .clusterBlocks = 2, .cooperative = true}, 560);
}

DEVICE_TEST(Sync, HasACooperativeSizeThatSuitsTheDevice) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc) { onAcc::sync(acc, scope::device); };
    ThreadSpec const spec{.threads = 64};
    std::size_t const most = onHost::maxCooperativeBlocks(queue.device(), spec, kernel);
    std::size_t const cores = queue.device().properties().multiprocessors;
    bool const onCores = std::string{backendName} == "cpu";
    EXPECT_EQ(onHost::bestCooperativeBlocks(queue.device(), spec, kernel), onCores ? std::min(most, cores) : most);
}

DEVICE_TEST(Sync, OrdersTheLargestCooperativeGridAndRefusesOneMoreBlock) {
    ThreadSpec spec{.threads = onGpu() ? 200 : 9, .cooperative = true};
    std::size_t const most = onHost::maxCooperativeBlocks(queue.device(), spec, SyncAt<scope::Device>{},
                                                          View<unsigned>{}, View<unsigned>{}, std::size_t{});
    for (std::size_t const blocks : {most, std::size_t{1}, std::size_t{3}, most / 2 + 1}) {
        spec.blocks = blocks;
        expectOrdered<scope::Device>(queue, spec, blocks * spec.threads);
    }
    // On gfx9 the runtime cannot tell the exact limit, so it promises less than it refuses.
    bool const isExact = !queue.device().properties().architecture.starts_with("gfx9");
    spec.blocks = isExact ? most + 1 : 2 * most + 1;
    EXPECT_ERROR(expectOrdered<scope::Device>(queue, spec, 1), std::to_string(spec.blocks) + " blocks",
                 "can hold " + (isExact ? std::to_string(most) : ""));
    EXPECT_ERROR(onHost::maxCooperativeBlocks(queue.device(), {.threads = 4096}, SyncAt<scope::Device>{},
                                              View<unsigned>{}, View<unsigned>{}, std::size_t{}),
                 "4096 threads");
}

DEVICE_TEST(Sync, AtDeviceScopeInAnOrdinaryLaunchIsAnErrorAndNoHang) {
    EXPECT_ERROR(expectOrdered<scope::Device>(queue, {.blocks = 5000, .threads = 64}, 64), "cooperative");
    expectOrdered<scope::Device>(queue, {.blocks = 2, .threads = 64, .cooperative = true}, 128);
}

DEVICE_TEST(Sync, CountsAndCombinesPredicates) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors) {
        unsigned const self = acc.threadIndex();
        for (unsigned limit = 0; limit <= 77; limit += 11) {
            expect(acc, errors, onAcc::syncCount(acc, self < limit) == limit);
            expect(acc, errors, onAcc::syncAnd(acc, self < limit) == (limit == 77));
            expect(acc, errors, onAcc::syncOr(acc, self < limit) == (limit != 0));
        }
    };
    EXPECT_EQ(errorsIn(queue, ThreadSpec{.blocks = 3, .threads = 77}, kernel), 0U);
}

DEVICE_TEST(Sync, OrdersMemoryWhenItCountsOrCombines) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors, View<unsigned> slots) {
        passAround(acc, errors, slots.data(), acc.threadIndex(), acc.threadsPerBlock(), [&](unsigned phase) {
            if (phase % 3 == 0) onAcc::syncCount(acc, true);
            else if (phase % 3 == 1) onAcc::syncAnd(acc, true);
            else onAcc::syncOr(acc, true);
        });
    };
    for (unsigned const threads : {20U, 150U})
        EXPECT_EQ(errorsIn(queue, ThreadSpec{.threads = threads}, kernel, filled(queue, 2 * threads, 0U)), 0U);
}

DEVICE_TEST(Misuse, ThreadsThatReturnBeforeABarrierDoNotHangIt) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> passed, unsigned leavingHalf) {
        if (acc.threadIndex() / 64 == leavingHalf) return;
        onAcc::sync(acc, scope::block);
        onAcc::atomicAdd(acc, passed.data(), 1);
    };
    for (unsigned const half : {0U, 1U})
        EXPECT_EQ(after(queue, ThreadSpec{.blocks = 2, .threads = 128}, std::vector{0U}, kernel, half)[0], 128U);
}

template <class Scope>
struct SplitPhases {
    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> errors, View<unsigned> slots,
                                View<onAcc::Barrier<scope::Device>> global) const {
        std::size_t members = acc.threadsPerBlock();
        onAcc::Barrier<Scope>* barrier = nullptr;
        if constexpr (std::is_same_v<Scope, scope::Block>) {
            barrier = onAcc::shared<onAcc::Barrier<Scope>>(acc);
        } else {
            barrier = global.data();
            members = acc.threadsPerGrid();
        }
        std::size_t const self = acc.globalIndex() % members;
        if (self == 0) barrier->init(acc, members);
        onAcc::sync(acc, Scope{});

        unsigned* const own = &slots[2 * (acc.globalIndex() - self)];
        auto const meet = [&](unsigned phase) {
            if (phase % 3 == 0) return barrier->arriveAndWait(acc);
            auto const token = barrier->arrive(acc);
            dawdle(acc, errors, phase + 100);
            if (phase % 3 == 1) barrier->wait(acc, token);
            else barrier->waitParity(acc, phase % 2);
        };
        passAround(acc, errors, own, self, members, meet);

        // All but the first 64 leave, and the rest go on without them.
        if (self >= 64) return barrier->arriveAndDrop(acc);
        barrier->arriveAndWait(acc);
        passAround(acc, errors, own, self, math::min<std::size_t>(members, 64),
                   [&](unsigned phase) { meet(phase + 1); });
    }
};

template <class Scope>
void expectSplitPhases(Queue const& queue, ThreadSpec const& spec) {
    auto const barrier = onHost::alloc<onAcc::Barrier<scope::Device>>(queue, 1);
    EXPECT_EQ(errorsIn(queue, spec, SplitPhases<Scope>{}, filled(queue, 2 * spec.blocks * spec.threads, 0U), barrier),
              0U);
}

DEVICE_TEST(Barrier, OrdersManyPhasesOfABlockAndLetsThreadsDrop) {
    for (unsigned const threads : {1U, 45U, 300U})
        expectSplitPhases<scope::Block>(queue, {.blocks = 4, .threads = threads});
}

DEVICE_TEST(Barrier, CanBeInvalidatedAndStartAgainWithAnotherCount) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors, View<unsigned> slots) {
        auto* const barrier = onAcc::shared<onAcc::Barrier<scope::Block>>(acc);
        for (unsigned members = 128; members >= 64; members /= 2) {
            if (acc.threadIndex() == 0) barrier->init(acc, members);
            onAcc::sync(acc, scope::block);
            if (acc.threadIndex() < members) {
                barrier->arriveAndWait(acc); // leaves an odd number of phases behind
                passAround(acc, errors, slots.data(), acc.threadIndex(), members, [&](unsigned phase) {
                    barrier->arrive(acc);
                    barrier->waitParity(acc, phase + 1);
                });
            }
            onAcc::sync(acc, scope::block);
            if (acc.threadIndex() == 0) barrier->invalidate(acc);
        }
    };
    EXPECT_EQ(errorsIn(queue, ThreadSpec{.threads = 128}, kernel, filled(queue, 256, 0U)), 0U);
}

DEVICE_TEST(Barrier, OrdersManyPhasesOfAGridAndLetsThreadsDrop) {
    expectSplitPhases<scope::Device>(queue, {.blocks = 6, .threads = 100, .cooperative = true});
}

} // namespace test
