#include "algo/items.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace test {

/// The manual's grouping, in plain serial code.
template <class T>
T groupedSum(std::vector<T> const& items) {
    std::size_t const tileSize = items.size() > 1 << 14 && items.size() <= 1 << 23 ? 2048 : 16384;
    std::vector<T> totals;
    for (std::size_t first = 0; first < items.size(); first += tileSize) {
        std::vector<T> columns(256);
        for (std::size_t i = first; i < std::min(first + tileSize, items.size()); ++i) columns[i % 256] += items[i];
        for (std::size_t apart = 1; apart < 256; apart *= 2)
            for (std::size_t i = 0; i < 256; i += 2 * apart) columns[i] += columns[i + apart];
        totals.push_back(columns[0]);
    }
    return totals.size() == 1 ? totals[0] : groupedSum(totals);
}

template <class T>
T inPairs(std::map<std::size_t, T> totals) {
    while (totals.size() > 1)
        for (auto const& [place, total] : std::exchange(totals, {})) totals[place / 2] += total;
    return totals.empty() ? 0 : totals.begin()->second;
}

template <class T>
constexpr std::size_t runOf = 112 / sizeof(T);
constexpr std::size_t runItems = runOf<float>, runTile = 256 * runItems;

/// The manual's grouping in order, for the places from `begin` up to `end` of a tile.
template <class T>
T inRuns(T const* tile, std::size_t begin, std::size_t end) {
    std::map<std::size_t, T> whole;
    T rest = 0;
    for (std::size_t i = begin; i < end; ++i) (i < end / runOf<T> * runOf<T> ? whole[i / runOf<T>] : rest) += tile[i];
    return inPairs(whole) + rest;
}

float sumInOrder(std::vector<float> const& items) {
    std::vector<float> totals;
    for (std::size_t first = 0; first < items.size(); first += runTile)
        totals.push_back(inRuns(&items[first], 0, std::min(runTile, items.size() - first)));
    return totals.size() == 1 ? totals[0] : sumInOrder(totals);
}

template <class T>
std::vector<T> segmentSums(std::vector<T> const& items, std::vector<std::size_t> const& offsets, T init) {
    std::vector<T> sums;
    std::map<std::size_t, std::size_t> startOfTile;
    for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
        std::map<std::size_t, T> earlier;
        T last = 0;
        for (std::size_t begin = offsets[s], end = begin; begin < offsets[s + 1]; begin = end) {
            auto const tileOf = [&](std::size_t i) { return (i - offsets[0] + s / 64 * 16) / (256 * runOf<T>); };
            while (end < offsets[s + 1] && tileOf(end) == tileOf(begin)) ++end;
            std::size_t const start = startOfTile.try_emplace(tileOf(begin), begin).first->second;
            (end == offsets[s + 1] ? last : earlier[earlier.size()]) =
                inRuns(&items[start], begin - start, end - start);
        }
        sums.push_back(init + (inPairs(earlier) + last));
    }
    return sums;
}

/// Of both signs and many sizes. Two groupings still round alike for one input in a few, so the tests try several.
CRIA_FN_HOST_ACC inline float roughTerm(std::size_t i) {
    unsigned const bits = scramble(i + 1);
    return static_cast<float>(static_cast<int>(bits >> 8) - (1 << 23)) / static_cast<float>(1U << bits % 16);
}

std::vector<float> roughTerms(std::size_t size, std::size_t first = 0) {
    std::vector<float> terms(size);
    for (std::size_t i = 0; i < size; ++i) terms[i] = roughTerm(first + i);
    return terms;
}

struct RoughTerm {
    std::size_t first;

    CRIA_FN_ACC float operator()(std::size_t i) const { return roughTerm(first + i); }
};

struct SumAndCount {
    float sum;
    int count;
};

struct RoughPair {
    CRIA_FN_ACC SumAndCount operator()(std::size_t y, std::size_t x) const { return {roughTerm(7 * y + x), 1}; }
};

DEVICE_TEST(SameBits, ReduceGroupsByTheSizeAlone) {
    for (std::size_t const size : {7U, 259U, 16'384U, 16'387U, 100'002U}) {
        auto const stored = onHost::upload(queue, roughTerms(size + 9));
        for (std::size_t first = 0; first < 10; ++first)
            EXPECT_EQ(algo::reduce(queue, stored.subView(first, size), 0.1F),
                      0.1F + groupedSum(roughTerms(size, first)))
                << size << " from " << first;
        if (size % 7 != 0) continue;
        auto const [sum, count] =
            algo::reduce(queue, algo::generate<SumAndCount>(Vec{size / 7, 7U}, RoughPair{}), SumAndCount{0.1F, 0},
                         operation::Each{operation::Add{}, operation::Add{}});
        EXPECT_TRUE(sum == 0.1F + groupedSum(roughTerms(size)) && count == static_cast<int>(size)) << size;
    }
    // A change of this number changes users' results.
    EXPECT_EQ(groupedSum(roughTerms(100'002)), -0x1.4b8f8ep+28F);
    EXPECT_TRUE(std::signbit(algo::reduce(queue, filled(queue, 3, -0.0F), -0.0F)));
    EXPECT_EQ(algo::reduce(queue, filled(queue, 0, 1.0F), 2.5F), 2.5F);
}

struct OwnSum {
    CRIA_FN_HOST_ACC float operator()(float a, float b) const { return a + b; }
};

DEVICE_TEST(SameBits, ReduceInOrderGroupsByTheSizeAlone) {
    unsigned checksum = 0;
    for (std::size_t const size : {std::size_t{27}, 75 * runItems, runTile - 1, runTile + 1, 30 * runTile + 2000}) {
        auto const stored = onHost::upload(queue, roughTerms(size + 4));
        for (std::size_t first = 0; first < 5; ++first) {
            float const expected = 0.1F + sumInOrder(roughTerms(size, first));
            checksum += std::bit_cast<unsigned>(expected);
            EXPECT_EQ(algo::reduce(queue, stored.subView(first, size), 0.1F, OwnSum{}), expected) << size;
            EXPECT_EQ(algo::reduce(queue, algo::generate<float>(size, RoughTerm{first}), 0.1F, OwnSum{}), expected);
        }
    }
    // As above.
    EXPECT_EQ(checksum, 4039218846U);
}

DEVICE_TEST(SameBits, SegmentedReduceGroupsByTheOffsetsAlone) {
    auto const expectSums = [&](std::vector<std::size_t> const& offsets, std::size_t size) {
        auto const terms = roughTerms(size);
        auto const sums = onHost::alloc<float>(queue, offsets.size() - 1);
        algo::segmentedReduce(queue, onHost::upload(queue, terms), onHost::upload(queue, offsets), sums, 0.1F);
        auto const expected = segmentSums(terms, offsets, 0.1F);
        EXPECT_TRUE(onHost::download(queue, sums) == expected);
        return expected;
    };
    forManySegments<std::size_t>(runTile, expectSums);
    // The last segment has so many tiles that a warp takes three rounds over their totals.
    unsigned checksum = 0;
    for (std::size_t const longest : {9U, 100U, 9000U}) {
        std::vector<std::size_t> offsets{3};
        while (offsets.back() < 3 * runTile) offsets.push_back(offsets.back() + scramble(offsets.size()) % longest);
        offsets.push_back(75 * runTile);
        for (float const sum : expectSums(offsets, offsets.back())) checksum += std::bit_cast<unsigned>(sum);
    }
    // As above.
    EXPECT_EQ(checksum, 570801201U);
}

/// Of whole and segmented sums of Ts, which are worked out in Wide and rounded once. Returns a checksum.
template <class T, class Wide>
double expectSumsOf(Queue const& queue) {
    std::vector<T> terms;
    for (float const term : roughTerms(40'001)) terms.emplace_back(term / 3e5);
    std::vector<Wide> const wide(terms.begin(), terms.end());
    std::vector<std::size_t> const offsets{1, 50, 3000, 3000, terms.size()};
    auto const in = onHost::upload(queue, terms);
    auto const out = onHost::alloc<T>(queue, offsets.size());
    algo::segmentedReduce(queue, in, onHost::upload(queue, offsets), out.subView(0, offsets.size() - 1), T{0});
    algo::reduce(queue, in, out.subView(offsets.size() - 1, 1), T{0});

    auto expected = segmentSums(wide, offsets, Wide{0});
    expected.push_back(groupedSum(wide));
    double checksum = 0;
    for (std::size_t i = 0; T const found : onHost::download(queue, out)) {
        EXPECT_EQ(Wide{found}, Wide{T{expected[i]}}) << i;
        checksum += Wide{T{expected[i++]}};
    }
    return checksum;
}

DEVICE_TEST(SameBits, DoublesAndHalvesHaveTheSameGroupings) {
    // As above.
    EXPECT_EQ((expectSumsOf<double, double>(queue)), -0x1.44edf15265da8p+7);
    EXPECT_EQ((expectSumsOf<Half, float>(queue)), -0x1.44f8p+7);
    EXPECT_EQ((expectSumsOf<BFloat16, float>(queue)), -0x1.412p+7);
}

DEVICE_TEST(SameBits, AFixedSumIsThatOfASerialLoop) {
    FixedSum<-9> serial{};
    for (float const term : roughTerms(5000)) serial.add(term);
    auto const cell = filled(queue, 1, FixedSum<-9>{});
    FixedSum<-9>* const sum = cell.data();
    algo::forEach(queue, std::size_t{5000},
                  [=] CRIA_FN_ACC(Acc const& acc, std::size_t i) { onAcc::atomicAdd(acc, sum, roughTerm(i)); });
    EXPECT_EQ(onHost::download(queue, cell)[0].value(), serial.value());
    // As above.
    EXPECT_EQ(serial.value(), 0x1.b9cbc01cap+26);
}

DEVICE_TEST(Large, ReduceGroupsByTheSizeAloneInEachRound) {
    for (std::size_t const size : {1U << 23, (1U << 23) + 1})
        for (std::size_t first = 0; first < 6; ++first)
            EXPECT_EQ(algo::reduce(queue, algo::generate<float>(size, RoughTerm{first}), 0),
                      groupedSum(roughTerms(size, first)));

    // Three rounds. The first is made here tile by tile, to save memory.
    constexpr std::size_t tile = 16'384, tiles = tile + 3;
    std::vector<float> terms(tile), totals;
    for (std::size_t first = 0; first < tiles * tile; first += tile) {
        for (std::size_t i = 0; i < tile; ++i) terms[i] = roughTerm(first + i);
        totals.push_back(groupedSum(terms));
    }
    EXPECT_EQ(algo::reduce(queue, algo::generate<float>(tiles * tile, RoughTerm{0}), 0), groupedSum(totals));
}

/// Its first item takes long, so that later tiles have to look back past others that are waiting too.
struct LateTerm {
    View<unsigned> pause;

    CRIA_FN_ACC float operator()(std::size_t i) const {
        for (unsigned turn = 0; i == 0 && turn < static_cast<unsigned volatile&>(pause[0]);) ++turn;
        return roughTerm(i);
    }
};

DEVICE_TEST(SameBits, AScanRepeatsItself) {
    std::size_t const size = onGpu() ? 10'000'003 : 150'001;
    auto const out = filled(queue, Vec{3, size}, 0.0F);
    auto const pause = filled(queue, 1, 0U);
    auto const terms = algo::generate<float>(size, LateTerm{pause});
    auto const offsets = onHost::upload(queue, std::vector<std::size_t>{0, size / 2, size});
    auto const keys = filled(queue, size, 0), outKeys = filled(queue, size, 0);
    auto const scanned = [&](unsigned turns) {
        onHost::fill(queue, pause, turns);
        algo::inclusiveScan(queue, terms, out.slice(0));
        algo::segmentedInclusiveScan(queue, terms, offsets, out.slice(1));
        algo::reduceByKey(queue, keys, terms, outKeys, out.slice(2));
        return onHost::download(queue, out);
    };
    auto const first = scanned(0);
    for (unsigned const turns : {0U, 1000U, 100'000U, 1'000'000U}) EXPECT_TRUE(scanned(turns) == first) << turns;
}

} // namespace test
