#include "host/work.hpp"

#include <deque>
#include <fstream>

namespace test {

using onHost::download;
using Ints = std::vector<int>;

DEVICE_TEST(Buffer, OutlivesTheCopyThatItDiesBefore) {
    auto const target = filled(queue, 4096, 0);
    auto pinned = onHost::allocPinned<int>(queue.device(), 4096);
    std::fill_n(pinned.data(), 4096, 5);
    Gate gate{queue};
    onHost::memcpy(queue, target, pinned);
    pinned = {};
    Ints const mayReuseIt(4096, -1);
    gate.open();
    EXPECT_EQ(download(queue, target), Ints(4096, 5));
}

DEVICE_TEST(Buffer, OutlivesWorkOnAnotherQueue) {
    Queue const other{queue.device()};
    auto const target = filled(queue, 4096, 0);
    auto source = filled(queue, 4096, -1);
    queue.wait();
    Gate gate{other};
    onHost::memcpy(other, target, source.view());
    source = {};
    auto const mayReuseIt = filled(queue, 4096, 0);
    queue.wait();
    gate.open();
    EXPECT_EQ(download(other, target), Ints(4096, -1));
}

DEVICE_TEST(Buffer, OutlivesWorkOnEachOfManyQueues) {
    std::vector<Queue> queues;
    std::vector<onHost::Buffer<unsigned>> sums;
    std::deque<Gate> gates;
    auto terms = filled(queue, 5000, 7U);
    // A GPU runs one host function at a time, so the gates are opened in the order of their making.
    for (int i = 0; i < 5; ++i) {
        queues.push_back(queue.branch());
        sums.push_back(filled(queues.back(), 1, 0U));
        if (i > 0) queues.back().waitFor(queues[queues.size() - 2].record());
        gates.emplace_back(queues.back());
        queues.back().enqueue(ThreadSpec{}, AddFirst{terms}, sums.back());
    }
    terms = {};
    for (std::size_t i = 0; i < queues.size(); ++i) {
        auto const mayReuseIt = filled(queue, 5000, 0U);
        queue.wait();
        gates[i].open();
        EXPECT_EQ(download(queues[i], sums[i])[0], 7U);
    }
}

DEVICE_TEST(Buffer, CallsAnAdoptedPointersDeleterOnceItsWorkHasEnded) {
    auto const memory = filled(queue, Vec{2, 3}, 8U);
    auto const sum = filled(queue, 1, 0U);
    std::vector<unsigned*> deleted;
    auto const deleter = [&](unsigned* data) { deleted.push_back(data); };
    EXPECT_ERROR(onHost::adopt(queue.device(), memory.subView({0, 0}, {2, 2}), deleter), "adopt", "gaps");
    Gate gate{queue};
    // This was enqueued before cria heard of the memory.
    queue.enqueue(ThreadSpec{}, AddFirst{memory.slice(1)}, sum);
    EXPECT_EQ(onHost::adopt(queue.device(), memory.slice(1), deleter).size(), 3U);
    EXPECT_TRUE(deleted.empty());
    gate.open();
    queue.wait();
    EXPECT_EQ(deleted, std::vector{memory.data() + 3});
}

DEVICE_TEST(Buffer, AdoptsPlainMemoryOnTheCpu) {
    if (onGpu()) GTEST_SKIP() << "a GPU cannot reach it";
    auto const cell = onHost::adopt(queue.device(), View{new unsigned{4}, 1}, std::default_delete<unsigned>{});
    queue.enqueue(ThreadSpec{}, Append{}, cell, 2U);
    EXPECT_EQ(download(queue, cell)[0], 42U);
}

DEVICE_TEST(Buffer, OfTheHostsOutlivesAnEarlierFunctionThatIsHandedItsView) {
    View<int> handed;
    int seen = 0;
    Gate gate{queue};
    queue.enqueueHost([&] { seen = handed[0]; });
    {
        auto const pinned = onHost::allocPinned<int>(queue.device(), 1000);
        (handed = pinned)[0] = 4;
    }
    onHost::allocPinned<int>(queue.device(), 1000)[0] = 5;
    gate.open();
    queue.wait();
    EXPECT_EQ(seen, 4);
}

DEVICE_TEST(Buffer, ThatDiedInAHostFunctionIsReleasedThoughNothingWaits) {
    auto const memory = filled(queue, 1, 0);
    int released = 0;
    for (int turn = 0; turn < 5000; ++turn)
        queue.enqueueHost(
            [event = queue.record(),
             buffer = turn != 0 ? onHost::Buffer<int>{}
                                : onHost::adopt(queue.device(), memory.view(), [&](int* /*data*/) { ++released; })] {});
    EXPECT_EQ(released, 1);
}

DEVICE_TEST(Buffer, MayDieInsideAHostFunction) {
    int seen = 0;
    auto pinned = onHost::allocPinned<int>(queue.device(), 1);
    onHost::fill(queue, pinned, 4);
    {
        Queue const brief{queue.device()};
        brief.waitFor(queue.record());
        brief.enqueueHost([&seen, brief, last = std::exchange(pinned, {})] { seen = last.view()[0]; });
        queue.waitFor(brief.record());
    }
    queue.wait();
    EXPECT_EQ(seen, 4);
}

long residentKib() {
    long pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages >> pages;
    return pages * 4;
}

template <class Step>
void expectFlatMemory(Queue const& queue, Step step) {
    for (int i = 0; i < 100'000; ++i) step();
    queue.wait();
    long const before = residentKib();
    for (int i = 0; i < 1'000'000; ++i) step();
    EXPECT_LT(residentKib() - before, 8 * 1024);
}

DEVICE_TEST(Soak, MemoryStaysFlatOverAMillionEventsThatNobodyWaitsFor) {
    Queue const other{queue.device()};
    expectFlatMemory(queue, [&] { other.waitFor(queue.record()); });
}

/// Of the device's memory, give or take a constant.
long bytesTaken(Queue const& queue) {
    long pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages;
    return onGpu() ? -static_cast<long>(onHost::freeMemory(queue.device())) : pages * 4096;
}

DEVICE_TEST(Soak, QueuesThatNobodyWaitsForShareTheirLargeDeadBuffers) {
    constexpr long bytes = 64 << 20, count = 100;
    std::vector<Queue> queues;
    while (queues.size() < count) {
        Queue const& fresh = queues.emplace_back(queue.device());
        download(fresh, filled(fresh, 1, 0));
    }
    onHost::trimPool(queue.device());
    long const before = bytesTaken(queue);
    for (Queue const& each : queues) {
        onHost::fill(each, onHost::alloc<char>(each, bytes).subView(0, 1), 1);
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
    EXPECT_LT(bytesTaken(queue) - before, count * bytes / 3);
}

DEVICE_TEST(Soak, SmallBuffersThatTwoQueuesUsedAreReused) {
    constexpr long bytes = 4 << 20, count = 500;
    Queue const other{queue.device()};
    onHost::trimPool(queue.device());
    long const before = bytesTaken(queue);
    for (long turn = 0; turn < count; ++turn) {
        auto const buffer = onHost::alloc<char>(queue, bytes);
        other.waitFor(queue.record());
        onHost::fill(other, buffer.subView(0, 1), 1);
        std::this_thread::sleep_for(std::chrono::microseconds{200});
    }
    EXPECT_LT(bytesTaken(queue) - before, count * bytes / 3);
}

// Together they would fill a small machine, if the host ran ahead without bound.
DEVICE_TEST(Soak, DeadBuffersAreBoundedBesideABlockedQueue) {
    constexpr std::size_t bytes = 16 << 20;
    Queue const blocked{queue.device()};
    auto const cell = filled(blocked, 1, 0U);
    Gate gate{blocked};
    long const before = bytesTaken(queue);
    long most = before;
    for (int turn = 0; turn < 300; ++turn) {
        onHost::fill(queue, onHost::alloc<char>(queue, bytes), 1);
        most = std::max(most, bytesTaken(queue));
    }
    blocked.enqueue(ThreadSpec{}, Append{}, cell, 1U);
    gate.open();
    EXPECT_LT(most - before, 900 << 20);
}

DEVICE_TEST(Buffer, DiesAThousandTimesBesideABlockedQueueWithoutFillingIt) {
    for (bool const isHandedOut : {false, true}) {
        Queue const blocked{queue.device()};
        if (isHandedOut) static_cast<void>(blocked.nativeHandle());
        auto const cell = filled(blocked, 1, 0U);
        // A vendor may wait for the device to pin memory.
        std::vector<onHost::Buffer<int>> pinned;
        while (pinned.size() < 1100) pinned.push_back(onHost::allocPinned<int>(queue.device(), 1));
        Gate gate{blocked};
        for (; !pinned.empty(); pinned.pop_back()) filled(queue, 1, 0);
        blocked.enqueue(ThreadSpec{}, Append{}, cell, 1U);
        gate.open();
        EXPECT_EQ(download(blocked, cell)[0], 1U);
    }
}

// With so many queues, dead buffers wait for each other and are released together.
DEVICE_TEST(Buffer, OutlivesItsWorkOnAnyOfManyQueues) {
    constexpr unsigned count = 6, turns = 100;
    std::vector<onHost::Buffer<unsigned>> terms, sums;
    for (unsigned term = 0; term < turns; ++term) terms.push_back(filled(queue, 5000, term));
    while (sums.size() < count) sums.push_back(filled(queue, 1, 0U));
    Queue const blocked = queue.branch();
    Gate gate{blocked};
    std::vector<Queue> others;
    while (others.size() < count) others.push_back(blocked.branch());
    for (unsigned turn = 0; turn < turns; ++turn) {
        for (unsigned i = 0; i < count; ++i) others[i].enqueue(ThreadSpec{}, AddFirst{terms[turn]}, sums[i]);
        terms[turn] = {};
        filled(queue, 5000, 1000U);
    }
    gate.open();
    for (unsigned i = 0; i < count; ++i) EXPECT_EQ(download(others[i], sums[i])[0], turns * (turns - 1) / 2);
}

DEVICE_TEST(Soak, AnAllocationDoesNotWaitForAQueueThatWaitsForTheCaller) {
    auto const sum = filled(queue, 1, 0U);
    Gate gate{queue};
    for (int turn = 0; turn < 3; ++turn) {
        auto const large = onHost::alloc<unsigned>(queue, 70 << 20);
        onHost::fill(queue, large.subView(0, 1), 1);
        queue.enqueue(ThreadSpec{}, AddFirst{large}, sum);
    }
    gate.open();
    EXPECT_EQ(download(queue, sum)[0], 3U);
}

struct Increment {
    CRIA_FN_ACC void operator()(Acc const& /*acc*/, View<int> cell) const { ++cell[0]; }
};

DEVICE_TEST(Soak, MemoryStaysFlatOverAMillionLaunches) {
    auto const cell = filled(queue, 1, 0);
    expectFlatMemory(queue, [&] { queue.enqueue(ThreadSpec{}, Increment{}, cell); });
    EXPECT_EQ(download(queue, cell), Ints{1'100'000});
}

// Together the buffers are larger than any device, so a leak there would end in an error.
DEVICE_TEST(Soak, MemoryStaysFlatOverAMillionAllocations) {
    expectFlatMemory(queue,
                     [&] { onHost::fill(queue, onHost::alloc<int>(queue, onGpu() ? 1 << 18 : 256).subView(0, 1), 0); });
}

} // namespace test
