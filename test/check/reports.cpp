#include "findings.hpp"

#include <atomic>
#include <thread>

namespace test {

struct NarrowAdd {
    void operator()(Acc const& acc, View<unsigned> cell) const { onAcc::atomicAdd(acc, cell.data(), 1, scope::block); }
};

DEVICE_TEST(Finding, NamesTheKernelBothThreadsAndTheScopeThatWouldDo) {
    EXPECT_ERROR(errorsIn(queue, ThreadSpec{.blocks = 2}, NarrowAdd{}), "scope too narrow in kernel test::NarrowAdd",
                 "thread 0 of block 0", "thread 0 of block 1", "Use scope::device");
    EXPECT_ERROR(errorsIn(queue, ThreadSpec{.blocks = 2, .clusterBlocks = 2}, NarrowAdd{}), "Use scope::cluster");
    EXPECT_EQ(errorsIn(queue, ThreadSpec{.threads = 100}, NarrowAdd{}), 100U);
}

[[noreturn]] void exitWithoutWaiting(Queue const& queue) {
    auto const cell = onHost::alloc<unsigned>(queue, 1);
    for (int i = 0; i < 3; ++i) queue.enqueue(ThreadSpec{.blocks = 50}, NarrowAdd{}, cell);
    std::exit(0);
}

DEVICE_TEST(Finding, IsPrintedOnceAndFailsAProgramThatNeverWaits) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(exitWithoutWaiting(queue), testing::ExitedWithCode(1),
                "^cria: scope too narrow[^\n]*\n(  [^\n]*\n)+cria: no wait");
}

[[noreturn]] void startABarrierTwice(Queue const& queue, bool invalidates) {
    queue.enqueue(ThreadSpec{.blocks = 3}, [=](Acc const& acc) {
        auto* const barrier = onAcc::shared<onAcc::Barrier<scope::Block>>(acc);
        barrier->init(acc, 1);
        barrier->arriveAndWait(acc);
        if (invalidates) barrier->invalidate(acc);
        barrier->init(acc, 1);
    });
    queue.wait();
    std::exit(0);
}

DEVICE_TEST(Warning, SaysOnceThatABarrierGetsASecondInit) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(startABarrierTwice(queue, false), testing::ExitedWithCode(0),
                "^cria: warning: [^\n]*second init at [^\n]*reports.cpp[^\n]*invalidate[^\n]*\n$");
    EXPECT_EXIT(startABarrierTwice(queue, true), testing::ExitedWithCode(0), "^$");
}

DEVICE_TEST(Seed, ReplaysAScheduleAndAnotherChangesIt) {
    auto const tickets = [&](char const* seed) {
        Setting const setting{"CRIA_SEED", seed};
        auto const draw = [](Acc const& acc, View<unsigned> drawn) {
            drawn[acc.globalIndex()] = onAcc::atomicAdd(acc, &drawn[500], 1);
        };
        return after(queue, ThreadSpec{.blocks = 5, .threads = 100}, std::vector(501, 0U), draw);
    };
    EXPECT_EQ(tickets("7"), tickets("7"));
    EXPECT_NE(tickets("7"), tickets("8"));
    EXPECT_ERROR(tickets("-1"), "CRIA_SEED is '-1'");
}

DEVICE_TEST(Wait, ThatCountsItsPollsEndsAtTheTimeLimit) {
    Setting const setting{"CRIA_WAIT_SECONDS", "0"};
    auto const spin = [](Acc const& acc, View<unsigned> cells) {
        while (onAcc::atomicLoad(acc, &cells[0]) == 0) ++cells[1];
    };
    EXPECT_ERROR(after(queue, ThreadSpec{}, std::vector(2, 0U), spin), "deadlock", "CRIA_WAIT_SECONDS");
}

DEVICE_TEST(Wait, AtSystemScopeGivesTheHostTime) {
    auto const flag = onHost::allocPinned<unsigned>(queue.device(), 1);
    flag.view()[0] = 0;
    queue.enqueue(
        ThreadSpec{},
        [](Acc const& acc, View<unsigned> cell) { onAcc::atomicWait(acc, cell.data(), 0, scope::system); }, flag);
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
    std::atomic_ref{flag.view()[0]}.store(1);
    EXPECT_NO_THROW(queue.wait());
}

DEVICE_TEST(ReadOnlyView, MustNotBeWrittenInAnyOrder) {
    auto const cells = filled(queue, 64, 0);
    View<int> const plain = cells;
    auto const promised = cells.readOnly();
    auto const kindsOf = [&](auto body) {
        algo::forEach(queue, 32, body);
        return kindsIn(findingsOf([&] { queue.wait(); }));
    };
    std::set<std::string> const written{"read-only view written"};
    EXPECT_EQ(kindsOf([=](int i) { plain[i] = promised[i] + 1; }), written);
    EXPECT_EQ(kindsOf([=](int i) { plain[i] = 1, plain[i + 32] = promised[i]; }), written);
    EXPECT_EQ(kindsOf([=](Acc const& acc, int) { onAcc::atomicAdd(acc, &plain[0], promised[0] + promised[1]); }),
              written);
    EXPECT_EQ(kindsOf([=](int i) { plain[i + 32] = promised[i] + promised[0] + plain[0]; }), std::set<std::string>{});
}

DEVICE_TEST(HostMemory, IncludesACaptureByReferenceButNoConstantTable) {
    static constexpr unsigned table[] = {3, 1, 4, 1};
    auto const lookUp = [](Acc const& acc, View<unsigned> sum) {
        onAcc::atomicAdd(acc, sum.data(), table[acc.threadIndex()]);
    };
    EXPECT_EQ(errorsIn(queue, ThreadSpec{.threads = 4}, lookUp), 9U);
    unsigned local = 1;
    EXPECT_ERROR(errorsIn(queue, ThreadSpec{}, [&](Acc const&, View<unsigned> cell) { cell[0] = local; }),
                 "host memory");
}

} // namespace test
