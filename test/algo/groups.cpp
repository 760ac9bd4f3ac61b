#include "algo/sorting.hpp"

#include <cmath>

namespace test {

template <class Idx, class Key>
void expectGroups(Queue const& queue, std::vector<Key> const& keys, std::size_t groups,
                  algo::Groups<Idx> const& found) {
    SCOPED_TRACE(std::to_string(keys.size()) + " keys in " + std::to_string(groups) + " groups");
    std::vector<std::vector<Idx>> members(groups);
    for (std::size_t i = 0; i < keys.size(); ++i)
        if (auto const key = static_cast<std::size_t>(keys[i]); key < groups)
            members[key].push_back(static_cast<Idx>(i));
    std::vector<Idx> offsets{0}, items;
    for (auto const& group : members) {
        items.insert(items.end(), group.begin(), group.end());
        offsets.push_back(static_cast<Idx>(items.size()));
    }
    EXPECT_TRUE(download(queue, found.offsets) == offsets);
    // The positions of keys that are out of range follow, in any order.
    auto all = download(queue, found.items);
    ASSERT_EQ(all.size(), keys.size());
    std::sort(all.begin() + static_cast<std::ptrdiff_t>(items.size()), all.end());
    for (std::size_t i = 0; i < keys.size(); ++i)
        if (static_cast<std::size_t>(keys[i]) >= groups) items.push_back(static_cast<Idx>(i));
    EXPECT_TRUE(all == items);
}

DEVICE_TEST(GroupBy, ListsEachGroupsPositionsInOrder) {
    std::mt19937 random{12};
    unsigned const choices[] = {1, 256, 1000, 70'000, 255, 65'536};
    auto sizes = sizesAround(detail::algorithms::ShortRadixTile<int, unsigned>::size, random);
    // Only so many keys take the long tiles.
    constexpr std::size_t many = 40 * detail::algorithms::RadixTile<int, unsigned>::size;
    if (onGpu()) sizes.insert(sizes.end(), {many - 1, many, many + 1});
    for (unsigned turn = 0; std::size_t const size : sizes) {
        unsigned const groups = choices[turn++ % 6];
        std::vector<int> keys(size);
        for (int& key : keys) key = static_cast<int>(random() % groups / (turn % 4 == 0 ? 300 : 1));
        expectGroups(queue, keys, groups, algo::groupBy<unsigned>(queue, upload(queue, keys), groups));
    }
}

struct ScrambledKey {
    CRIA_FN_HOST_ACC std::uint8_t operator()(int y, int x) const {
        return static_cast<std::uint8_t>(scramble(static_cast<unsigned>(y * 100 + x)));
    }
};

DEVICE_TEST(GroupBy, TakesComputedKeysOfANarrowType) {
    std::vector<std::uint8_t> keys;
    for (int i = 0; i < 35'000; ++i) keys.push_back(ScrambledKey{}(i / 100, i % 100));
    for (std::size_t const groups : {256U, 700U})
        expectGroups(queue, keys, groups,
                     algo::groupBy(queue, algo::generate<std::uint8_t>(Vec{350, 100}, ScrambledKey{}), groups));
}

DEVICE_TEST(GroupBy, SkipsAKeyOutOfRangeAndFailsTheNextWait) {
    for (std::size_t const size : {5U, 35'000U}) {
        std::vector<int> keys(size, 255);
        keys[0] = 256;
        keys[1] = -1;
        keys[3] = 3;
        for (std::size_t const groups : {0U, 256U}) {
            auto const found = algo::groupBy<unsigned>(queue, upload(queue, keys), groups);
            EXPECT_ERROR(queue.wait(), "a key lay outside", "groupBy");
            expectGroups(queue, keys, groups, found);
        }
    }
    EXPECT_ERROR(algo::groupBy<unsigned>(queue, filled(queue, 3, 0), -2), "groupBy", "-2");
    EXPECT_ERROR(algo::groupBy<unsigned>(queue, View<int>{nullptr, 1ULL << 32}, 2), "4294967296 items", "32 bits");
}

/// Keys that change at the offsets.
std::vector<int> runsBetween(std::vector<int> const& offsets, std::size_t size) {
    std::vector<int> keys(size, -1);
    for (std::size_t s = 1; s < offsets.size(); ++s)
        std::fill(keys.begin() + offsets[s - 1], keys.begin() + offsets[s], static_cast<int>(s % 5));
    return keys;
}

DEVICE_TEST(Unique, KeepsTheFirstOfEachRunAndWorksInPlace) {
    auto const expect = [&](std::vector<int> keys) {
        auto const in = upload(queue, keys);
        auto const out = filled(queue, keys.size() + 1, 9);
        keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
        for (auto const& target : {out, in}) {
            EXPECT_EQ(algo::unique(queue, in, target), keys.size());
            EXPECT_TRUE(download(queue, target.subView(0, keys.size())) == keys);
        }
        EXPECT_EQ(download(queue, out.subView(keys.size(), 1))[0], 9);
    };
    constexpr std::size_t tile = detail::algorithms::Tile<int>::size;
    forManySegments<int>(tile, [&](auto const& offsets, std::size_t size) { expect(runsBetween(offsets, size)); });
    // The tiles before the first repeat have nothing to move.
    auto distinct = ascending<int>(3 * tile);
    distinct[2 * tile] = distinct[2 * tile - 1];
    expect(distinct);
}

DEVICE_TEST(Unique, ComparesAsEqualsDoes) {
    auto const items = upload(queue, std::vector{NAN, NAN, -0.F, 0.F, 1.F});
    EXPECT_EQ(algo::unique(queue, items, items), 4U);
    EXPECT_TRUE(sameBits(download(queue, items.subView(0, 4)), {NAN, NAN, -0.F, 1.F}));
}

template <class T, class Op>
void expectReduceByKey(Queue const& queue, Op op) {
    constexpr std::size_t tile = detail::algorithms::Tile<T, detail::tables::tuning::Segments>::size;
    forManySegments<int>(tile, [&](auto const& offsets, std::size_t size) {
        auto const keys = runsBetween(offsets, size);
        std::vector<int> firsts;
        std::vector<T> values, totals;
        for (std::size_t i = 0; i < size; ++i) {
            values.push_back(make<T>(scramble(i)));
            if (i != 0 && keys[i] == keys[i - 1]) {
                totals.back() = op(totals.back(), values[i]);
            } else {
                firsts.push_back(keys[i]);
                totals.push_back(values[i]);
            }
        }
        auto const outKeys = filled(queue, size + 1, 9);
        auto const outValues = filled(queue, size + 1, make<T>(9));
        EXPECT_EQ(algo::reduceByKey(queue, upload(queue, keys), upload(queue, values), outKeys, outValues, op),
                  firsts.size());
        firsts.resize(size + 1, 9);
        totals.resize(size + 1, make<T>(9));
        EXPECT_TRUE(download(queue, outKeys) == firsts);
        EXPECT_TRUE(download(queue, outValues) == totals);
    });
}

DEVICE_TEST(ReduceByKey, MatchesASerialSumOfEachRun) { expectReduceByKey<unsigned>(queue, operation::Add{}); }
DEVICE_TEST(ReduceByKey, KeepsTheOrder) { expectReduceByKey<Affine>(queue, Compose{}); }

DEVICE_TEST(ReduceByKey, RefusesOutputsThatAreShortOrOverlap) {
    auto const keys = filled(queue, 4, 1);
    auto const values = filled(queue, 4, 1U);
    auto const outKeys = filled(queue, 4, 0);
    auto const outValues = filled(queue, 4, 0U);
    EXPECT_ERROR(algo::reduceByKey(queue, keys, values.subView(0, 3), outKeys, outValues), "values has 3");
    EXPECT_ERROR(algo::reduceByKey(queue, keys, values, outKeys, outValues.subView(0, 3)), "outValues has 3");
    EXPECT_ERROR(algo::reduceByKey(queue, keys, values, keys, outValues), "keys and outKeys overlap");
    EXPECT_EQ(algo::reduceByKey(queue, keys.subView(0, 0), values.subView(0, 0), outKeys, outValues), 0U);
    EXPECT_EQ(download(queue, outValues), std::vector(4, 0U));
}

DEVICE_TEST(Bounds, MatchTheStandardSearches) {
    std::mt19937 random{13};
    for (std::size_t const size : {0U, 1U, 2U, 1023U, 5000U}) {
        std::vector<unsigned> sorted(size), needles(3000), lower, upper;
        for (auto* const items : {&sorted, &needles})
            std::ranges::generate(*items, [&] { return static_cast<unsigned>(random()); });
        std::ranges::sort(sorted, ByResidue{});
        for (unsigned const needle : needles) {
            auto const [first, beyond] = std::equal_range(sorted.begin(), sorted.end(), needle, ByResidue{});
            lower.push_back(static_cast<unsigned>(first - sorted.begin()));
            upper.push_back(static_cast<unsigned>(beyond - sorted.begin()));
        }
        auto const haystack = upload(queue, sorted);
        auto const asked = upload(queue, needles);
        auto const positions = onHost::alloc<unsigned>(queue, needles.size());
        algo::lowerBound(queue, haystack, asked, positions, ByResidue{});
        EXPECT_TRUE(download(queue, positions) == lower);
        algo::upperBound(queue, haystack, asked, asked, ByResidue{});
        EXPECT_TRUE(download(queue, asked) == upper);
    }
}

DEVICE_TEST(Bounds, FindNaNsWhereSortPutsThem) {
    auto const sorted = upload(queue, std::vector{-1.F, 0.F, -0.F, INFINITY, -NAN, NAN});
    auto const needles = upload(queue, std::vector{-0.F, NAN, -INFINITY});
    auto const positions = onHost::alloc<std::int8_t>(queue, 3);
    algo::lowerBound(queue, sorted, needles, positions);
    EXPECT_EQ(download(queue, positions), (std::vector<std::int8_t>{1, 4, 0}));
    algo::upperBound(queue, sorted, needles, positions);
    EXPECT_EQ(download(queue, positions), (std::vector<std::int8_t>{3, 6, 0}));
    EXPECT_ERROR(algo::lowerBound(queue, filled(queue, 128, 0.F), needles, positions), "128 items", "8 bits");
    EXPECT_ERROR(algo::lowerBound(queue, sorted, sorted, positions), "needles has 6", "positions has 3");
}

struct IsOddWord {
    CRIA_FN_ACC bool operator()(int item) const { return item % 2 != 0; }
};

DEVICE_TEST(Graph, RecordsSortsGroupsAndSegments) {
    constexpr unsigned groups = 200;
    unsigned const size = detail::algorithms::RadixTile<int, unsigned>::size + 999;
    auto const keys = onHost::alloc<int>(queue, size), distinct = onHost::alloc<int>(queue, size);
    auto const words = onHost::alloc<unsigned>(queue, size), sums = onHost::alloc<unsigned>(queue, size);
    auto const ranks = onHost::alloc<unsigned>(queue, size), totals = onHost::alloc<unsigned>(queue, groups);
    auto const last = onHost::alloc<unsigned>(queue, 1);
    auto const counts = onHost::alloc<std::size_t>(queue, 3);
    auto const asInts = [](View<unsigned> view) { return View{reinterpret_cast<int*>(view.data()), view.size()}; };
    auto const record = [&](Queue const& recorder) {
        auto const [offsets, items] = algo::groupBy<unsigned>(recorder, keys, groups);
        onHost::fill(recorder, ranks, 1);
        algo::segmentedSortByKey(recorder, items, ranks, asInts(offsets), ByResidue{});
        algo::segmentedReduce(recorder, items, asInts(offsets), totals, 0);
        onHost::memcpy(recorder, asInts(words), keys);
        algo::sortByKey(recorder, words, items, ByResidue{});
        algo::lowerBound(recorder, words, words.subView(size - 1, 1), last, ByResidue{});
        algo::sort(recorder, words, operation::Greater{});
        algo::reduceByKey(recorder, asInts(words), words, distinct, sums, counts.subView(0, 1));
        algo::unique(recorder, asInts(words), distinct, counts.subView(1, 1));
        algo::partition(recorder, keys, distinct, counts.subView(2, 1), IsOddWord{});
        algo::segmentedInclusiveScan(recorder, ranks, asInts(offsets), ranks);
    };
    onHost::Graph const graph{queue.device(), record};
    for (unsigned const used : {groups, 7U}) {
        std::vector<int> given(size);
        std::vector<unsigned> positions(groups), members(used), values, counted;
        for (unsigned i = 0; i < size; ++i) {
            unsigned const key = scramble(i) % used;
            given[i] = static_cast<int>(key);
            positions[key] += i;
            ++members[key];
        }
        for (unsigned key = 0; key < used; ++key) {
            values.push_back((used - 1 - key) * members[used - 1 - key]);
            for (unsigned rank = 1; rank <= members[key]; ++rank) counted.push_back(rank);
        }
        onHost::memcpy(queue, keys, given);
        queue.enqueue(graph);
        auto const odd = static_cast<std::size_t>(std::ranges::count_if(given, [](int key) { return key % 2 != 0; }));
        EXPECT_EQ(download(queue, counts), (std::vector<std::size_t>{used, used, odd}));
        EXPECT_EQ(download(queue, totals), positions);
        EXPECT_EQ(download(queue, sums.subView(0, used)), values);
        EXPECT_EQ(download(queue, last)[0], size - members.back());
        EXPECT_TRUE(download(queue, ranks) == counted);
    }
}

} // namespace test
