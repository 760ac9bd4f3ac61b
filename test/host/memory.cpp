#include "support.hpp"

#include <array>
#include <fstream>
#include <future>
#include <span>

namespace test {

using onHost::download;
using Ints = std::vector<int>;

DEVICE_TEST(Copy, TakesEveryKindOfHostRange) {
    std::array<int, 3> const array{1, 2, 3};
    int plain[3] = {};
    auto const buffer = onHost::upload(queue, array);
    onHost::memcpy(queue, plain, buffer);
    EXPECT_EQ(plain[2], 3);
    Ints wider(5, 9);
    onHost::memcpy(queue, std::span{wider}.subspan(1, 3), buffer.constView());
    onHost::fill(queue, std::span{wider}.first(1), 7);
    EXPECT_EQ(wider, (Ints{7, 1, 2, 3, 9}));
    EXPECT_EQ(download(queue, onHost::upload(queue, std::string{"ab"})), (std::vector{'a', 'b'}));
}

DEVICE_TEST(Copy, LeavesTheHostRangeFreeForReuse) {
    Ints values(1 << 20, 1);
    auto const buffer = onHost::upload(queue, values);
    values.assign(values.size(), 2);
    EXPECT_EQ(download(queue, buffer), Ints(values.size(), 1));
}

DEVICE_TEST(Copy, MovesOnlyASubView) {
    auto const box = onHost::upload(queue, ascending<int>(60), Vec{3, 4, 5});
    EXPECT_EQ(download(queue, box.subView({1, 1, 2}, {2, 2, 2})), (Ints{27, 28, 32, 33, 47, 48, 52, 53}));
    EXPECT_EQ(download(queue, box.subView({0, 0, 4}, {2, 4, 1})), (Ints{4, 9, 14, 19, 24, 29, 34, 39}));

    auto const grid = filled(queue, Vec{3, 3}, 0);
    onHost::memcpy(queue, grid.subView({1, 1}, {2, 2}), Ints{1, 2, 3, 4});
    onHost::memcpy(queue, grid.subView({0, 0}, {2, 1}), grid.subView({1, 2}, {2, 1}));
    EXPECT_EQ(download(queue, grid), (Ints{2, 0, 0, 4, 1, 2, 0, 3, 4}));
    EXPECT_EQ(download(queue, View<int, 2>{box.data(), {3, 2}, {0, 1}}), (Ints{0, 1, 0, 1, 0, 1}));
}

DEVICE_TEST(Copy, RefusesUnequalSizesAndWritesNothing) {
    auto const five = filled(queue, 5, 1);
    EXPECT_ERROR(onHost::memcpy(queue, five, Ints(6)), "memcpy", "has 5", "has 6");
    EXPECT_ERROR(onHost::memcpy(queue, filled(queue, Vec{2, 3}, 0), filled(queue, Vec{3, 2}, 0)), "2 x 3", "3 x 2");
    EXPECT_ERROR(onHost::upload(queue, Ints(5), Vec{2, 2}), "2 x 2", "has 5");
    EXPECT_EQ(download(queue, five), Ints(5, 1));
}

DEVICE_TEST(Fill, WritesAnyValueToASubViewAlone) {
    auto const grid = filled(queue, Vec{2, 3}, 258);
    onHost::fill(queue, grid.subView({0, 1}, {2, 1}), 0);
    EXPECT_EQ(download(queue, grid), (Ints{258, 0, 258, 258, 0, 258}));
    using Rgb = std::array<char, 3>;
    EXPECT_EQ(download(queue, filled(queue, 1001, Rgb{1, 2, 3})), std::vector(1001, Rgb{1, 2, 3}));
}

DEVICE_TEST(EmptyWork, DoesNothing) {
    auto const empty = filled(queue, Vec{0, 0}, 7);
    onHost::memcpy(queue, empty, onHost::alloc<int>(queue, Vec{0, 5}));
    EXPECT_TRUE(download(queue, empty).empty());
    EXPECT_EQ(onHost::upload(queue, Ints{}).size(), 0U);
    auto const complain = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors) { expect(acc, errors, false); };
    EXPECT_EQ(errorsIn(queue, ThreadSpec{.blocks = 0, .threads = 32}, complain), 0U);
    EXPECT_EQ(errorsIn(queue, ThreadSpec{.blocks = 3, .threads = Vec{4, 0}}, complain), 0U);
    EXPECT_EQ(errorsIn(queue, onHost::cover(Vec{5, 0}), complain), 0U);
    EXPECT_EQ(errorsIn(queue, ThreadSpec{.blocks = 2, .threads = 3}, complain), 6U);
}

DEVICE_TEST(Alloc, RefusesBadExtentsAndLeavesTheQueueUsable) {
    auto const device = queue.device();
    EXPECT_ERROR(onHost::alloc<int>(queue, -3), "alloc", "-3", "0 or more");
    EXPECT_ERROR(onHost::allocPinned<int>(device, Vec{2, -1}), "allocPinned", "-1");
    EXPECT_ERROR(onHost::alloc<char>(queue, Vec{1LL << 32, 1LL << 32}), "4294967296 x 4294967296", "overflows");
    EXPECT_ERROR(onHost::alloc<double>(queue, 1ULL << 61), "2305843009213693952", "overflows");
    EXPECT_ERROR(onHost::alloc<char>(queue, 1ULL << 50), "out of memory", "1125899906842624",
                 std::to_string(device.properties().memoryBytes));
    EXPECT_ERROR(onHost::allocPinned<char>(device, 1ULL << 50), "allocPinned", "out of memory");
    EXPECT_EQ(download(queue, filled(queue, 2, 3)), (Ints{3, 3}));
}

DEVICE_TEST(Alloc, PinnedAndManagedMemoryServeBothSides) {
    for (auto const& buffer :
         {onHost::allocPinned<int>(queue.device(), 1), onHost::allocManaged<int>(queue.device(), 1)}) {
        buffer.view()[0] = 20;
        queue.enqueue(ThreadSpec{}, [] CRIA_FN_ACC(Acc const&, View<int> cell) { cell[0] += 1; }, buffer);
        queue.wait();
        EXPECT_EQ(buffer.view()[0], 21);
    }
}

/// Holds a queue's later work back until it is opened.
class Gate {
public:
    explicit Gate(Queue const& queue) {
        queue.enqueueHost([opened = promise_.get_future()] { opened.wait(); });
    }
    void open() { promise_.set_value(); }

private:
    std::promise<void> promise_;
};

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
