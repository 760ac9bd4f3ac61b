#include "support.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace test {

using namespace std::chrono_literals;

struct Count {
    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> count) const { onAcc::atomicAdd(acc, count.data(), 1); }
};

struct Bounded : Count {
    static constexpr unsigned maxThreads = 100;
    static constexpr unsigned minBlocks = 2;
};

TEST(Device, ThatDoesNotExistIsRefusedWithTheCount) {
    std::string const count = "count is " + std::to_string(onHost::deviceCount());
    EXPECT_ERROR(onHost::Device{99}, "Device{99}", count);
    EXPECT_ERROR(onHost::Device{-1}, "Device{-1}", count);
    if (onHost::deviceCount() == 0) {
        EXPECT_ERROR(onHost::Device{}, "no working driver");
    }
}

DEVICE_TEST(Device, ReportsTheWarpSizeThatKernelsSee) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> size) { size[0] = onAcc::warp::size(acc); };
    EXPECT_EQ(after(queue, ThreadSpec{}, std::vector{0U}, kernel)[0], queue.device().properties().warpSize);
}

DEVICE_TEST(Launch, ThatBreaksALimitIsRefusedAndLeavesTheQueueUsable) {
    auto const& device = queue.device().properties();
    auto const count = filled(queue, 1, 0U);
    auto const launch = [&](ThreadSpec const& spec) { queue.enqueue(spec, Count{}, count); };
    EXPECT_ERROR(launch({.threads = 2048}),
                 "enqueue(test::Count): 2048 threads per block, but " + device.name + " allows 1024");
    EXPECT_ERROR(launch({.threads = Vec{33, 32}}), "1056 threads");
    EXPECT_ERROR(launch({.sharedBytes = 1 << 20}), "1048576 bytes", std::to_string(device.maxSharedBytesPerBlock));
    EXPECT_ERROR(launch({.blocks = -2}), "ThreadSpec", "-2");
    EXPECT_ERROR(launch({.blocks = 1ULL << 32}), "4294967296 blocks", "4294967295");
    EXPECT_ERROR(launch({.blocks = Vec{1LL << 32, 1LL << 32}}), "overflows");
    EXPECT_ERROR(launch({.blocks = 64, .clusterBlocks = 64}), "64 blocks per cluster");
    EXPECT_ERROR(launch({.clusterBlocks = 0}), "0 blocks per cluster");
    EXPECT_ERROR(queue.enqueue(onHost::cover(-1), Count{}, count), "cover", "-1");
    EXPECT_ERROR(queue.enqueue(ThreadSpec{.threads = 101}, Bounded{}, count), "101 threads", "maxThreads is 100");
    queue.enqueue(ThreadSpec{.blocks = 2, .threads = 100}, Bounded{}, count);
    EXPECT_EQ(onHost::download(queue, count)[0], 200U);
}

struct ReportWidth {
    static constexpr unsigned maxThreads = 100;
    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> width) const {
        if (acc.globalIndex() == 0) width[0] = acc.threadsPerBlock();
    }
};

DEVICE_TEST(Cover, KeepsToWholeWarpsWithinTheLaunchBound) {
    unsigned const width = after(queue, onHost::cover(1000), std::vector{0U}, ReportWidth{})[0];
    EXPECT_LE(width, 100U);
    EXPECT_TRUE(width % queue.device().properties().warpSize == 0 || (width == 1 && !onGpu())) << width;
}

DEVICE_TEST(Queue, RunsWorkInOrderAndApartFromTheCaller) {
    std::atomic<bool> go{false};
    std::vector<int> order;
    queue.enqueueHost([&] {
        go.wait(false);
        order.push_back(1);
    });
    auto const event = queue.record();
    queue.enqueueHost([&] { order.push_back(2); });
    EXPECT_FALSE(event.isComplete());
    go = true;
    go.notify_one();
    queue.wait();
    EXPECT_TRUE(event.isComplete());
    EXPECT_EQ(order, (std::vector{1, 2}));
}

DEVICE_TEST(Queue, WaitsForAnotherQueuesEvent) {
    Queue const other{queue.device()};
    auto const cell = filled(queue, 1, 0);
    auto const start = queue.record();
    queue.enqueueHost([] { std::this_thread::sleep_for(30ms); });
    onHost::fill(queue, cell, -1);
    auto const stop = queue.record();
    other.waitFor(stop);
    EXPECT_EQ(onHost::download(other, cell)[0], -1);
    EXPECT_GT(onHost::elapsed(start, stop), 0ms);
}

DEVICE_TEST(Queue, MayBeSharedAmongThreads) {
    auto const count = filled(queue, 1, 0U);
    {
        std::vector<std::jthread> threads;
        while (threads.size() < 4)
            threads.emplace_back([&] {
                for (int i = 0; i < 200; ++i) {
                    queue.enqueue(ThreadSpec{.blocks = 2, .threads = 5}, Count{}, count);
                    EXPECT_EQ(onHost::download(queue, filled(queue, 1, i))[0], i);
                }
            });
    }
    EXPECT_EQ(onHost::download(queue, count)[0], 8000U);
}

DEVICE_TEST(Queue, ThrowsAHostFunctionsFailureOnceAtTheNextWait) {
    queue.enqueueHost([] { throw std::domain_error{"mine"}; });
    EXPECT_THROW(queue.wait(), std::domain_error);
    queue.enqueueHost([&] { queue.wait(); });
    EXPECT_ERROR(queue.record().wait(), "must not enqueue or wait");
    EXPECT_NO_THROW(queue.wait());
}

DEVICE_TEST(Queue, AdoptsANativeStreamWithoutOwningIt) {
    auto const count = filled(queue, 1, 0U);
    queue.wait();
    Queue::adopt(queue.device(), queue.nativeHandle()).enqueue(ThreadSpec{.threads = 7}, Count{}, count);
    EXPECT_EQ(onHost::download(queue, count)[0], 7U);
}

// These end the process, or its use of the GPU, so each runs in a new one.

[[noreturn]] void exitWhileHoldingEverything() {
    static onHost::Buffer<unsigned> diesLast;
    static Queue const lasting{onHost::Device{}};
    static auto const pinned = onHost::allocPinned<int>(lasting.device(), 100);
    static auto const event = lasting.record();
    Queue const neverDestroyed{lasting.device()};
    diesLast = filled(lasting, 1, 0U);
    for (int i = 0; i < 100; ++i) lasting.enqueue(ThreadSpec{.blocks = 50, .threads = 50}, Count{}, diesLast);
    std::exit(0);
}

DEVICE_TEST(Exit, IsCleanWhateverStillHoldsABufferOrAQueue) {
    queue.wait();
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(exitWhileHoldingEverything(), testing::ExitedWithCode(0), "^$");
}

struct FailInOneThread {
    CRIA_FN_ACC void operator()(Acc const& acc) const {
        onAcc::sync(acc, scope::block);
        CRIA_VERIFY(acc.globalIndex() != 64 + 5, "five is unlucky");
        onAcc::sync(acc, scope::block);
    }
};

[[noreturn]] void failAKernel(Queue const& queue) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    queue.enqueue(ThreadSpec{.blocks = 3, .threads = 64}, FailInOneThread{});
    bool const threw = throwsNaming([&] { queue.wait(); }, {});
    std::fflush(stdout);
    // A GPU is lost now, but the CPU goes on.
    bool const goesOn = onGpu() || errorsIn(queue, ThreadSpec{.threads = 64}, Count{}) == 64;
    std::_Exit(threw && goesOn ? 7 : 0);
}

DEVICE_TEST(Exit, AFailedVerifyPrintsItsPlaceAndThreadAndTheNextWaitThrows) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(failAKernel(queue), failedAKernel, "five is unlucky .*queue.cpp:[0-9]+, in thread 5 of block 1");
}

} // namespace test
