#include "affine.hpp"
#include "support.hpp"

#include <algorithm>
#include <cmath>

namespace test {

using onHost::download;
using onHost::upload;

CRIA_FN_HOST_ACC inline int itemAt(int z, int y, int x) {
    int const seed = z * 1'000'003 + y * 1009 + x;
    return static_cast<int>(scramble(static_cast<std::size_t>(seed)) % 50);
}

/// Counts its calls in each index's own cell.
struct CountedItem {
    View<int, 3, int> calls;
    CRIA_FN_ACC int operator()(int z, int y, int x) const {
        ++calls(z + 1, y, x - 2);
        return itemAt(z, y, x);
    }
};

struct Later {
    CRIA_FN_HOST_ACC int operator()(int /*earlier*/, int later) const { return later; }
};

struct IsEven {
    CRIA_FN_HOST_ACC bool operator()(int item) const { return item % 2 == 0; }
};

template <class In>
void expectAlgorithmsTake(Queue const& queue, In const& in, std::vector<int> items) {
    ASSERT_EQ(in.size(), items.size());
    EXPECT_EQ(algo::reduce(queue, in, 5), std::accumulate(items.begin(), items.end(), 5));
    EXPECT_EQ(algo::reduce(queue, in, 5, Later{}), items.empty() ? 5 : items.back());
    EXPECT_EQ(algo::argMax(queue, in).index, std::ranges::max_element(items) - items.begin());

    auto const out = filled(queue, items.size(), 0);
    std::vector<int> sums(items.size());
    std::partial_sum(items.begin(), items.end(), sums.begin());
    algo::inclusiveScan(queue, in, out);
    EXPECT_TRUE(download(queue, out) == sums);

    std::erase_if(items, std::not_fn(IsEven{}));
    EXPECT_TRUE(download(queue, out.subView(0, algo::copyIf(queue, in, out, IsEven{}))) == items);
}

struct Seven {
    /// As a view has, which an algorithm must not take it for.
    [[nodiscard]] int elements() const { return 1; }
    CRIA_FN_ACC int operator()(std::size_t /*i*/) const { return 7; }
};

struct LeastFirst {
    CRIA_FN_HOST_ACC Pack<int, 4> operator()(Pack<int, 4> a, Pack<int, 4> b) const { return b[0] < a[0] ? b : a; }
};

// A sum would hide a block that has no items and gives zero.
DEVICE_TEST(Reduce, TakesNothingFromABlockWithoutItems) {
    for (std::size_t size = 1; size < 40'000; size += 997) {
        EXPECT_EQ(algo::reduce(queue, algo::generate<int>(size, Seven{}), 100, operation::Min{}), 7) << size;
        auto const packs = filled(queue, size, Pack<int, 4>{{7}});
        EXPECT_EQ(algo::reduce(queue, packs, Pack<int, 4>{{100}}, LeastFirst{})[0], 7) << size;
    }
    auto const sums = filled(queue, 3, 0);
    algo::inclusiveScan(queue, algo::generate<int>(sums.size(), Seven{}), sums);
    EXPECT_EQ(download(queue, sums), (std::vector{7, 14, 21}));
}

DEVICE_TEST(Generate, FeedsAnyAlgorithmInRowMajorOrderWithOneCallForEachIndex) {
    for (Vec<3, int> const extents :
         {Vec{1, 1, 1}, Vec{2, 0, 3}, Vec{700, 1, 3}, Vec{2, 3, 5001}, Vec{onGpu() ? 900 : 9, 37, 65}}) {
        IndexBox const box{Vec{-1, 0, 2}, Vec{-1, 0, 2} + extents};
        std::vector<int> items;
        for (int z = box.lower[0]; z < box.upper[0]; ++z)
            for (int y = box.lower[1]; y < box.upper[1]; ++y)
                for (int x = box.lower[2]; x < box.upper[2]; ++x) items.push_back(itemAt(z, y, x));
        auto const calls = filled(queue, extents, 0);
        expectAlgorithmsTake(queue, algo::generate<int>(box, CountedItem{calls}), items);
        EXPECT_TRUE(download(queue, calls) == std::vector(items.size(), 5));
    }
}

struct IsSmall {
    CRIA_FN_HOST_ACC bool operator()(float item) const { return item < 20; }
};

DEVICE_TEST(Generate, CallsOnceForEachIndexOnTheWaysThatFloatsTake) {
    Vec<3, int> const extents{3, 7, 1001};
    auto const calls = filled(queue, extents, 0);
    auto const items = algo::generate<float>(IndexBox{Vec{-1, 0, 2}, Vec{-1, 0, 2} + extents}, CountedItem{calls});
    auto const out = onHost::alloc<float>(queue, items.size());
    EXPECT_EQ(algo::reduce(queue, items, 0), algo::exactSum(queue, items));
    algo::exclusiveScan(queue, items, out, 0);
    algo::partition(queue, items, out, IsSmall{});
    EXPECT_TRUE(download(queue, calls) == std::vector(items.size(), 4));
}

DEVICE_TEST(Algorithms, TakeViewsWithGaps) {
    std::vector<int> all;
    for (int i = 0; i < 90 * 150; ++i) all.push_back(itemAt(0, 0, i));
    auto const plane = upload(queue, all, Vec{90, 150});
    for (StridedView<int, 2> const view :
         {plane.transposed(), plane.subView({1, 2}, {80, 7}).transposed().transposed(),
          plane.subView({1, 1}, {2, 0}).transposed().transposed(), plane.transposed().transposed()}) {
        std::vector<int> items;
        for (std::size_t y = 0; y < view.extents()[0]; ++y)
            for (std::size_t x = 0; x < view.extents()[1]; ++x)
                items.push_back(all[static_cast<std::size_t>(&view(y, x) - plane.data())]);
        expectAlgorithmsTake(queue, view, items);
    }
    EXPECT_EQ(algo::reduce(queue, plane.subView({1, 1}, {1, 0}).readOnly(), 3), 3);
    EXPECT_ERROR(algo::inclusiveScan(queue, plane.transposed(), plane), "overlaps");
}

DEVICE_TEST(Generate, GivesKeysValuesAndExactTerms) {
    int const size = 20'000;
    auto const keys = algo::generate<int>(size, [] CRIA_FN_ACC(int i) { return i % 4; });
    auto const terms =
        algo::generate<float>(Vec{size / 2, 2}, [] CRIA_FN_ACC(int, int x) { return x == 0 ? 1e30F : 0.5F; });
    auto const counts = filled(queue, 4, 1);
    algo::histogram(queue, keys, counts);
    EXPECT_EQ(download(queue, counts), std::vector(4, size / 4 + 1));
    auto const sums = filled(queue, 4, -5e33F);
    algo::scatterReduce(queue, keys, terms, sums, operation::Max{});
    EXPECT_EQ(download(queue, sums), (std::vector{1e30F, 0.5F, 1e30F, 0.5F}));
    int const large = size / 2;
    EXPECT_EQ(algo::exactSum(queue, terms), static_cast<float>(double{1e30F} * large));
}

struct Totals {
    double sum;
    float greatest;
    short least;
    bool operator==(Totals const&) const = default;
};

using EachTotal = operation::Each<operation::Add, operation::Max, operation::Min>;

CRIA_FN_HOST_ACC inline Totals totalsOf(int i) {
    return {1.0 * i, static_cast<float>(i % 77), static_cast<short>(-i % 50)};
}

DEVICE_TEST(Each, WorksWhereverAnOperationDoes) {
    int const size = 30'000;
    auto const items = algo::generate<Totals>(size, [] CRIA_FN_ACC(int i) { return totalsOf(i); });
    operation::Each const each{operation::Add{}, operation::Max{}, operation::Min{}};
    Totals const all{size / 2.0 * (size - 1), 76, -49};
    EXPECT_TRUE(algo::reduce(queue, items, Totals{}, each) == all);

    auto const scanned = onHost::alloc<Totals>(queue, size);
    algo::inclusiveScan(queue, items, scanned, each);
    auto const found = download(queue, scanned);
    EXPECT_TRUE((found[10] == Totals{55, 10, -10} && found.back() == all));

    auto const cells = filled(queue, 2, Totals{});
    algo::scatterReduce(queue, filled(queue, size, 1), items, cells, each);
    queue.enqueue(
        ThreadSpec{.threads = 100},
        [] CRIA_FN_ACC(Acc const& acc, View<Totals> out) {
            Totals const ofBlock = algo::block::reduce(acc, totalsOf(static_cast<int>(acc.threadIndex())), EachTotal{});
            if (acc.threadIndex() < 2) onAcc::atomicOp<EachTotal>(acc, out.data(), ofBlock);
        },
        cells);
    EXPECT_TRUE((download(queue, cells) == std::vector{Totals{2 * 4950, 76, -49}, all}));
}

struct CountedMap {
    int count;
    Affine map;
};

CRIA_FN_HOST_ACC inline Affine mapAt(unsigned i) { return {2 * i + 3, static_cast<std::uint16_t>(scramble(i))}; }

DEVICE_TEST(Each, KeepsTheOrderForAPartThatDoesNotCommute) {
    Affine expected{1, 0};
    for (unsigned i = 0; i < 25'000; ++i) expected = Compose{}(expected, mapAt(i));
    auto const plus = [] CRIA_FN_HOST_ACC(int a, int b) { return a + b; };
    auto const items =
        algo::generate<CountedMap>(25'000U, [] CRIA_FN_ACC(unsigned i) { return CountedMap{1, mapAt(i)}; });
    auto const [count, map] = algo::reduce(queue, items, CountedMap{0, {1, 0}}, operation::Each{plus, Compose{}});
    EXPECT_EQ(count, 25'000);
    EXPECT_TRUE(map == expected);
}

DEVICE_TEST(ArgMin, FindsTheFirstAndIgnoresNaNs) {
    auto const indices = [&](std::vector<float> const& items) {
        auto const in = upload(queue, items);
        return std::pair<int, int>(algo::argMin(queue, in).index, algo::argMax(queue, in).index);
    };
    EXPECT_EQ(indices({}), std::pair(0, 0));
    EXPECT_EQ(indices({NAN, -NAN}), std::pair(2, 2));
    EXPECT_EQ(indices({NAN, INFINITY, INFINITY}), std::pair(1, 1));
    EXPECT_EQ(indices({-INFINITY, NAN}), std::pair(0, 0));
    EXPECT_EQ(indices({0.F, -0.F, 0.F}), std::pair(0, 0));
    std::vector<float> many(100'000, 1);
    many[0] = many[256] = NAN;
    many[99'999] = many[70'001] = many[70'000] = -3;
    many[9] = many[50'000] = 8;
    EXPECT_EQ(indices(many), std::pair(70'000, 9));
    auto const [value, index] = algo::argMin(queue, upload(queue, std::vector<std::uint8_t>(3, 255)));
    EXPECT_TRUE(value == 255 && index == 0);
}

DEVICE_TEST(Graph, HoldsTheFormsThatLeaveTheirResultOnTheDevice) {
    auto const in = upload(queue, std::vector{3, 8, -2, 5});
    auto const kept = filled(queue, 4, 0);
    auto const count = filled(queue, 1, std::size_t{9});
    auto const found = onHost::alloc<algo::Indexed<int>>(queue, 2);
    auto const sum = filled(queue, 1, 9.0);
    auto const gathered = filled(queue, 1, ExactSum<double>{});
    View<int> const items = in;
    auto const halves = algo::generate<double>(4, [=] CRIA_FN_ACC(int i) { return items[i] / 2.0; });
    auto const increment = [=] CRIA_FN_ACC(int i) { ++items[i]; };
    onHost::Graph const graph{queue.device(), [&](Queue const& recorder) {
                                  algo::forEach(recorder, 4, increment);
                                  algo::copyIf(recorder, in, kept, count, IsEven{});
                                  algo::argMin(recorder, in, found.subView(0, 1));
                                  algo::argMax(recorder, in, found.subView(1, 1));
                                  algo::exactSum(recorder, halves, sum);
                                  algo::exactSum(recorder, halves, gathered);
                              }};
    queue.enqueue(graph);
    queue.enqueue(graph);
    EXPECT_EQ(download(queue, kept.subView(0, download(queue, count)[0])), (std::vector{10, 0}));
    auto const extremes = download(queue, found);
    EXPECT_TRUE(extremes[0].index == 2 && extremes[1].index == 1 && extremes[1].value == 10);
    EXPECT_EQ(download(queue, sum)[0], 11);
    EXPECT_EQ(download(queue, gathered)[0].value(), 9 + 11);
}

} // namespace test
