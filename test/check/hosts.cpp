#include "findings.hpp"

#include <barrier>
#include <condition_variable>
#include <future>
#include <pthread.h>
#include <semaphore>
#include <shared_mutex>
#include <thread>

// What right programs do on the host must pass.
namespace test::hosts {

DEVICE_TEST(HostThreads, MayHandABufferOverInAnyUsualWay) {
    auto const cells = onHost::allocPinned<int>(queue.device(), 1);
    auto const handOver = [&](auto give, auto take) {
        std::string found;
        std::thread producer{[&] {
            Queue const own{queue.device()};
            onHost::fill(own, cells, 0);
            found = findingsOf([&] { own.wait(); });
            give();
        }};
        take();
        cells[0] = 1;
        producer.join();
        return found + findingsOf([&] { queue.wait(); });
    };
    std::mutex mutex;
    std::shared_mutex shared;
    std::condition_variable changed;
    std::binary_semaphore semaphore{0};
    std::barrier barrier{2};
    std::atomic<bool> flag{false};
    std::array<bool, 3> done{};
    EXPECT_EQ(handOver(
                  [&] {
                      std::scoped_lock const lock{mutex};
                      done[0] = true;
                      changed.notify_one();
                  },
                  [&] {
                      std::unique_lock lock{mutex};
                      changed.wait(lock, [&] { return done[0]; });
                  }),
              "");
    EXPECT_EQ(handOver(
                  [&] {
                      std::scoped_lock const lock{mutex};
                      done[1] = true;
                  },
                  [&] {
                      std::unique_lock lock{mutex};
                      while (!done[1]) changed.wait_for(lock, std::chrono::milliseconds{1});
                  }),
              "");
    EXPECT_EQ(handOver(
                  [&] {
                      std::scoped_lock const lock{shared};
                      done[2] = true;
                  },
                  [&] {
                      while (!(std::shared_lock{shared}, done[2])) std::this_thread::yield();
                  }),
              "");
    EXPECT_EQ(handOver([&] { semaphore.release(); }, [&] { semaphore.acquire(); }), "");
    EXPECT_EQ(handOver([&] { barrier.arrive_and_wait(); }, [&] { barrier.arrive_and_wait(); }), "");
    EXPECT_EQ(handOver(
                  [&] {
                      std::atomic_thread_fence(std::memory_order_release);
                      flag.store(true, std::memory_order_relaxed);
                  },
                  [&] {
                      while (!flag.load(std::memory_order_relaxed)) {}
                      std::atomic_thread_fence(std::memory_order_acquire);
                  }),
              "");
    EXPECT_TRUE(has(handOver([] {}, [] {}), "data race"));
}

DEVICE_TEST(HostThreads, MayShareAStaticBuffer) {
    std::once_flag flag;
    auto const cells = onHost::allocPinned<int>(queue.device(), 1);
    auto const read = [&] {
        static auto const table = onHost::mirror(queue, std::vector{1, 2});
        std::call_once(flag, [&] { cells[0] = 3; });
        return table[1] + cells[0];
    };
    auto other = std::async(std::launch::async, read);
    EXPECT_EQ(read() + other.get(), 10);
    EXPECT_NO_THROW(queue.wait());
}

DEVICE_TEST(HostThreads, OfOpenMpAreOrderedButStillHaveToWait) {
    auto const cells = onHost::allocPinned<int>(queue.device(), 1000);
    View<int> const view = cells;
    auto const refill = [&] {
#pragma omp parallel for num_threads(3)
        for (int i = 0; i < 1000; ++i) view[i] = i;
    };
    for (int round = 0; round < 3; ++round) {
        refill();
        EXPECT_EQ(algo::reduce(queue, cells, 0), 999 * 500);
        queue.enqueueHost(refill);
        algo::forEach(queue, 1000, [=](int i) { ++view[i]; });
        queue.wait();
    }
    algo::forEach(queue, IndexBox{900, 1000}, [=](int i) { view[i] = -1; });
    refill();
    EXPECT_ERROR(queue.wait(), "data race", "host thread");
}

DEVICE_TEST(HostThreads, MayBeJoinedByPolling) {
    auto const cells = onHost::allocPinned<int>(queue.device(), 1);
    pthread_t thread{};
    auto const set = [](void* cell) -> void* { return &(*static_cast<int*>(cell) = 5); };
    ASSERT_EQ(pthread_create(&thread, nullptr, set, cells.data()), 0);
    while (pthread_tryjoin_np(thread, nullptr) != 0) std::this_thread::yield();
    EXPECT_EQ(algo::reduce(queue, cells, 0), 5);
}

DEVICE_TEST(HostThreads, OfAHostFunctionMayOutlastItsBuffersOwner) {
    std::binary_semaphore dropped{0};
    {
        auto const cells = onHost::allocPinned<int>(queue.device(), 1);
        queue.enqueueHost([&dropped, view = cells.view()] {
            dropped.acquire();
            std::thread{[=] { view[0] = 1; }}.join();
        });
    }
    dropped.release();
    EXPECT_NO_THROW(queue.wait());
}

DEVICE_TEST(Deleter, ComesAfterTheWorkOnAPartOfAPool) {
    auto const pool = onHost::allocPinned<int>(queue.device(), 100);
    View<int> const part = pool.subView({10}, {20});
    std::atomic<bool> returned{false};
    onHost::fill(queue, onHost::adopt(queue.device(), part, [&](int* /*data*/) { returned = true; }), 1);
    onHost::fill(queue, pool.subView({30}, {1}), 1);
    while (!returned) onHost::trimPool(queue.device());
    part[3] = 2;
    pool.view()[30] = 2;
    std::string const text = findingsOf([&] { queue.wait(); });
    EXPECT_TRUE(has(text, "element 30 "));
    EXPECT_FALSE(has(text, "element 13 "));
}

} // namespace test::hosts
