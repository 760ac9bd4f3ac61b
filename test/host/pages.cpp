#include "support.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

namespace test::pages {

/// Of the queue's own thread, which is the first of its cores.
inline long faultsOf(Queue const& queue) {
    rusage usage{};
    queue.enqueueHost([&] { getrusage(RUSAGE_THREAD, &usage); });
    queue.wait();
    return usage.ru_minflt;
}

DEVICE_TEST(Soak, EachCoreFirstTouchesItsOwnPartOfAFillOrACopy) {
    unsigned const cores = queue.device().properties().multiprocessors;
    if (std::string{backendName} != "cpu" || onGpu() || cores == 1) GTEST_SKIP() << "for several cores of a CPU";
    constexpr std::size_t bytes = std::size_t{32} << 20;
    auto* const fresh =
        static_cast<char*>(mmap(nullptr, 2 * bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    madvise(fresh, 2 * bytes, MADV_NOHUGEPAGE);
    double const share = static_cast<double>(bytes) / static_cast<double>(sysconf(_SC_PAGESIZE)) / cores;

    long const before = faultsOf(queue);
    onHost::fill(queue, View{fresh, bytes}, 1);
    long const between = faultsOf(queue);
    onHost::memcpy(queue, View{fresh + bytes, bytes}, View{fresh, bytes});
    EXPECT_NEAR(static_cast<double>(between - before), share, 0.1 * share + 3 * cores);
    EXPECT_NEAR(static_cast<double>(faultsOf(queue) - between), share, 0.1 * share + 3 * cores);
    EXPECT_EQ(std::count(fresh, fresh + 2 * bytes, 1), 2 * bytes);
    munmap(fresh, 2 * bytes);
}

DEVICE_TEST(Copy, OfManyRowsIsWholeWhenCoresShareIt) {
    Vec<3> const extents{3, 701, 203}, inner{3, 699, 200};
    auto const whole = onHost::upload(queue, ascending<int>(extents.product()), extents);
    auto const part = onHost::download(queue, whole.subView({0, 1, 2}, inner));
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < part.size(); ++i)
        wrong += std::cmp_equal(part[i], (i / 200 / 699 * 701 + i / 200 % 699 + 1) * 203 + i % 200 + 2) ? 0 : 1;
    EXPECT_EQ(wrong, 0U);
}

} // namespace test::pages
