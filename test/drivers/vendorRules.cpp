// What only shows from the vendor's side.
#include "fake.hpp"
#include "gpu/mailbox.hpp"
#include "gpu/vendor.hpp"
#include "host/work.hpp"

#include <csignal>

namespace test {

[[noreturn]] void exitWithTheFirstDevicesContext() {
    {
        Queue const queue{onHost::Device{1}};
        auto const cell = filled(queue, 1, 1U);
        std::jthread{[&] { queue.enqueue(ThreadSpec{}, Append{}, cell, 2U); }}.join();
        queue.record().wait();
        if (onHost::mirror(queue, cell)[0] != 12) std::exit(2);
    }
    std::exit(fake::machine().hasContext[0] ? 1 : 0);
}

TEST(Vendor, ARankMakesNoContextOnTheFirstDevice) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(exitWithTheFirstDevicesContext(), testing::ExitedWithCode(0), "^$");
}

TEST(Vendor, TheUsersDeviceStaysCurrent) {
    cudaSetDevice(0);
    Queue const queue{onHost::Device{1}};
    EXPECT_EQ(onHost::download(queue, filled(queue, 1, 5))[0], 5);
    EXPECT_EQ(fake::currentDevice(), 0);
}

TEST(Vendor, AnAdoptedDefaultStreamIsThatOfItsOwnDevice) {
    cudaSetDevice(0);
    Queue const queue = Queue::adopt(onHost::Device{1}, nullptr);
    auto const target = onHost::allocPinned<unsigned>(queue.device(), 1);
    {
        auto const source = filled(queue, 1, 7U);
        queue.enqueueHost([] { std::this_thread::sleep_for(30ms); });
        onHost::memcpy(queue, target, source);
    }
    queue.wait();
    EXPECT_EQ(target[0], 7U);
}

DEVICE_TEST(Vendor, APriorityReachesTheStreamAndItsBranches) {
    auto const priorityOf = [](Queue const& of) { return static_cast<cudaStream_t>(of.nativeHandle())->priority; };
    Queue const urgent{queue.device(), Queue::Priority::high};
    EXPECT_EQ(priorityOf(queue), 0);
    EXPECT_EQ(priorityOf(Queue{queue.device(), Queue::Priority::low}), 0);
    EXPECT_EQ(priorityOf(urgent), -5);
    EXPECT_EQ(priorityOf(urgent.branch()), -5);
}

DEVICE_TEST(Vendor, OnlyManagedMemoryIsPrefetched) {
    auto const managed = onHost::allocManaged<int>(queue.device(), 10);
    onHost::prefetch(queue, managed);
    onHost::prefetchToHost(queue, onHost::alloc<int>(queue, 10));
    onHost::prefetchToHost(queue, managed);
    queue.wait();
    EXPECT_EQ(std::exchange(fake::machine().prefetchedTo, {}), (std::vector{0, cudaCpuDeviceId}));
}

DEVICE_TEST(Vendor, ABlockedQueueReusesOneBlock) {
    auto const sum = filled(queue, 1, 0U);
    Gate gate{queue};
    int const before = fake::machine().deviceAllocations;
    for (unsigned turn = 1; turn <= 100; ++turn) queue.enqueue(ThreadSpec{}, AddFirst{filled(queue, 5000, turn)}, sum);
    gate.open();
    EXPECT_EQ(onHost::download(queue, sum)[0], 5050U);
    EXPECT_LE(fake::machine().deviceAllocations - before, 1);
}

DEVICE_TEST(Vendor, AnAllocationWaitsForDeadBuffersWhenTheDeviceIsFull) {
    Queue const other{queue.device()};
    for (Queue const& user : {other, queue, other}) {
        auto const most = onHost::alloc<char>(queue, fake::deviceBytes / 4 * 3);
        EXPECT_ERROR(onHost::alloc<char>(queue, fake::deviceBytes / 2), "alloc: out of memory");
        user.waitFor(queue.record());
        user.enqueueHost([] { std::this_thread::sleep_for(400ms); });
        onHost::fill(user, most.subView(0, 1), 0);
    }
}

DEVICE_TEST(Vendor, APerThreadStreamHoldsBackNothingOnceItsWorkHasEnded) {
    Queue const adopted = Queue::adopt(queue.device(), cudaStreamPerThread);
    auto const cell = filled(adopted, 1, 0U);
    for (int turn = 0; turn < 100; ++turn) onHost::fill(adopted, cell, 0);
    std::jthread{[&] {
        for (int turn = 0; turn < 30; ++turn) EXPECT_NO_THROW(onHost::alloc<char>(queue, fake::deviceBytes / 10));
    }}.join();
}

DEVICE_TEST(Vendor, AllocDoesNotWaitForTheDeviceToShedPinnedMemory) {
    Queue const blocked{queue.device()};
    auto large = onHost::allocPinned<char>(queue.device(), 100 << 20);
    Gate first{queue};
    large = {};
    Gate second{blocked};
    first.open();
    queue.wait();
    EXPECT_EQ(onHost::download(queue, filled(queue, 4, 1))[0], 1);
    second.open();
}

template <class Action>
int callsIn(Action action) {
    action();
    int const before = fake::machine().calls;
    for (int turn = 0; turn < 10; ++turn) action();
    return fake::machine().calls - before;
}

DEVICE_TEST(Vendor, ABufferCostsNoMoreCallsBesideManyQueues) {
    auto const churn = [&] {
        auto const buffer = filled(queue, 100, 0);
        queue.wait();
    };
    int const alone = callsIn(churn);
    Queue const blocked{queue.device()};
    Gate gate{blocked};
    std::vector<Queue> others;
    while (others.size() < 200) others.push_back(blocked.branch());
    EXPECT_EQ(callsIn(churn), alone);
    gate.open();
}

/// Any of these queues may use any pinned buffer, and any device memory once its stream is handed out.
DEVICE_TEST(Vendor, ABufferCostsFewCallsBesideManyQueuesThatMayUseIt) {
    auto const churn = [&] {
        for (int turn = 0; turn < 100; ++turn) {
            onHost::fill(queue, onHost::allocPinned<int>(queue.device(), 100), 0);
            filled(queue, 100, 0);
        }
        queue.wait();
    };
    int const alone = callsIn(churn);
    std::vector<Queue> others;
    while (others.size() < 200) static_cast<void>(others.emplace_back(queue.device()).nativeHandle());
    EXPECT_LT(callsIn(churn), 2 * alone);
}

DEVICE_TEST(Vendor, AGraphsBranchesDoNotWaitForEachOther) {
    auto const cell = filled(queue, 1, 0U);
    onHost::Graph const graph{queue.device(), [&](Queue const& trunk) {
                                  Queue const side = trunk.branch();
                                  trunk.enqueue(ThreadSpec{}, Append{}, cell, 1U);
                                  side.enqueue(ThreadSpec{}, Append{}, cell, 2U);
                              }};
    queue.enqueue(graph);
    // The stand-in runs the last node that is ready.
    EXPECT_EQ(onHost::download(queue, cell)[0], 21U);
}

DEVICE_TEST(Vendor, AWaitCostsNoMoreCallsBesideManyGraphs) {
    int const alone = callsIn([&] { queue.wait(); });
    std::vector<onHost::Graph> graphs;
    while (graphs.size() < 100) queue.enqueue(graphs.emplace_back(queue.device(), [](Queue const& /*recorder*/) {}));
    EXPECT_EQ(callsIn([&] { queue.wait(); }), alone);
}

DEVICE_TEST(Vendor, TrimmingGivesThePoolBack) {
    onHost::trimPool(queue.device());
    std::size_t const before = onHost::freeMemory(queue.device());
    {
        auto const buffer = onHost::alloc<char>(queue, 1 << 20);
        EXPECT_EQ((before - onHost::freeMemory(queue.device())) >> 10, 1024U);
    }
    queue.wait();
    onHost::trimPool(queue.device());
    EXPECT_EQ(onHost::freeMemory(queue.device()), before);
}

DEVICE_TEST(Vendor, OnlyShareableMemoryHasAHandle) {
    EXPECT_EQ(onHost::exportIpc(onHost::allocShareable<int>(queue.device(), 3)).extents, Vec<1>{3});
}

/// Does what a failed CRIA_VERIFY does on AMD, with a condition that is too long.
void leaveLastWords() {
    detail::LastWords& words = *detail::runtime::gpu::openMailbox(0).words();
    detail::LastWords::write(words.message, "100% wrong");
    detail::LastWords::write(words.condition, std::string(5000, 'x').c_str());
    detail::LastWords::write(words.file, "a.cpp");
    words.line = 7, words.thread = 5, words.block = 1, words.isWritten = 1;
}

[[noreturn]] void failTwice() {
    leaveLastWords();
    for (int turn = 0; turn < 2; ++turn) detail::runtime::gpu::consume(cudaErrorLaunchFailure);
    std::_Exit(0);
}

[[noreturn]] void abortBesideAUsersHandler() {
    std::signal(SIGABRT, [](int /*signal*/) { std::_Exit(9); });
    leaveLastWords();
    std::abort();
}

TEST(Vendor, AKernelsLastWordsArePrintedOnceByAFailedCallOrAnAbort) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    char const* const text = R"(^cria: 100% wrong \(x{1023} is false\) at a.cpp:7, in thread 5 of block 1.$)";
    EXPECT_EXIT(failTwice(), testing::ExitedWithCode(0), text);
    EXPECT_EXIT((leaveLastWords(), std::abort()), testing::KilledBySignal(SIGABRT), text);
    EXPECT_EXIT(abortBesideAUsersHandler(), testing::ExitedWithCode(9), text);
}

} // namespace test

// These are written for a real GPU too.
#include "interop/streams.cpp" // NOLINT(bugprone-suspicious-include)
