#include "algo/sorting.hpp"

#include <cmath>

namespace test {

/// Keys of several distributions, as bits.
enum class Spread { uniform, few, equal, rising, falling, middleBits };

template <class Key>
std::vector<Key> keysOf(Spread spread, std::size_t size, std::mt19937& random) {
    std::vector<Key> keys;
    for (std::size_t i = 0; i < size; ++i) {
        std::uint64_t const any = std::uint64_t{random()} << 32 | random();
        std::uint64_t const bits = spread == Spread::uniform   ? any
                                   : spread == Spread::few     ? any % 3 * 0x7f81'ff80'7f81'ff80U
                                   : spread == Spread::equal   ? 0x0102'0304'0506'0708U
                                   : spread == Spread::rising  ? i
                                   : spread == Spread::falling ? size - i
                                                               : any & 0xff00U;
        keys.push_back(detail::bitCast<Key>(static_cast<detail::Bits<Key>>(bits)));
    }
    return keys;
}

/// Written apart from operation::Less and Greater.
template <bool Descending>
struct NansLast {
    template <class T>
    bool operator()(T a, T b) const {
        if constexpr (std::is_integral_v<T>) return Descending ? a > b : a < b;
        else return !std::isnan(+a) && (std::isnan(+b) || (Descending ? +a > +b : +a < +b));
    }
};

template <class Key, class Value>
void expectNumbersSorted(Queue const& queue, std::vector<Key> const& keys, bool descending) {
    if (descending) expectSorted<Value>(queue, keys, NansLast<true>{}, operation::Greater{});
    else expectSorted<Value>(queue, keys, NansLast<false>{}, operation::Less{});
}

template <class Key, class Value>
constexpr std::size_t radixTile = detail::algorithms::RadixTile<Key, Value>::size;

template <class Key, class Value = NoValue>
void expectAllSizes(Queue const& queue) {
    std::mt19937 random{3};
    auto sizes = sizesAround(detail::algorithms::ShortRadixTile<Key, Value>::size, random);
    std::size_t const longTiles = (onGpu() ? 40 : 5) * radixTile<Key, Value>;
    sizes.insert(sizes.end(), {longTiles - 1, longTiles, longTiles + 1});
    for (std::size_t const size : sizes)
        expectNumbersSorted<Key, Value>(queue, keysOf<Key>(Spread::uniform, size, random), size % 2 == 1);
}

template <class Key, class Value = NoValue>
void expectAllSpreads(Queue const& queue, std::size_t tiles = 1) {
    std::mt19937 random{4};
    for (int spread = 0; spread <= static_cast<int>(Spread::middleBits); ++spread) {
        SCOPED_TRACE(spread);
        std::size_t const size = (onGpu() ? 100 : 1) * tiles * radixTile<Key, Value> + random() % 999;
        expectNumbersSorted<Key, Value>(queue, keysOf<Key>(Spread{spread}, size, random), spread % 2 == 1);
    }
}

DEVICE_TEST(Sort, TakesAnyNumberOfKeys) { expectAllSizes<unsigned>(queue); }
DEVICE_TEST(Sort, TakesAnyNumberOfPairs) { expectAllSizes<float, unsigned>(queue); }
DEVICE_TEST(Sort, TakesFloatsOfAnySpread) { expectAllSpreads<float, unsigned>(queue); }
DEVICE_TEST(Sort, TakesDoubles) { expectAllSpreads<double>(queue); }
DEVICE_TEST(Sort, TakesHalvesWithAwkwardValues) { expectAllSpreads<Half, Odd>(queue); }
DEVICE_TEST(Sort, TakesWideIntegersWithLargeValues) { expectAllSpreads<std::int64_t, Affine>(queue); }
// So many tiles of bytes take several launches.
DEVICE_TEST(Sort, TakesSignedBytes) { expectAllSpreads<std::int8_t>(queue, 10); }

DEVICE_TEST(Sort, HoldsTheTwoZerosEqual) {
    auto const keys = upload(queue, std::vector{0.F, -0.F, 0.F, -0.F});
    auto const values = upload(queue, ascending<unsigned>(4));
    algo::sortByKey(queue, keys, values);
    EXPECT_EQ(download(queue, values), ascending<unsigned>(4));
    EXPECT_TRUE(sameBits(download(queue, keys), {0.F, -0.F, 0.F, -0.F}));
}

DEVICE_TEST(Sort, PutsNaNsOfEitherSignLast) {
    std::vector<float> keys = ascending<float>(129, -60);
    for (unsigned i = 0; i < 6; ++i) keys[20 * i] = detail::bitCast<float>(0xffc0'0009U - i);
    keys[1] = -INFINITY;
    keys[2] = INFINITY;
    for (bool const descending : {false, true}) {
        auto const buffer = upload(queue, keys);
        auto const values = upload(queue, ascending<unsigned>(129));
        if (descending) algo::sortByKey(queue, buffer, values, operation::Greater{});
        else algo::sortByKey(queue, buffer, values);
        EXPECT_EQ(download(queue, values.subView(122, 7)),
                  (std::vector<unsigned>{descending ? 1U : 2U, 0, 20, 40, 60, 80, 100}));
    }
}

DEVICE_TEST(Sort, IsStableWhenDescending) {
    auto const values = upload(queue, ascending<unsigned>(4));
    algo::sortByKey(queue, upload(queue, std::vector{1.F, 2.F, 1.F, 2.F}), values, operation::Greater{});
    EXPECT_EQ(download(queue, values), (std::vector<unsigned>{1, 3, 0, 2}));
}

DEVICE_TEST(Sort, LooksAtTheGivenBitsAlone) {
    std::mt19937 random{6};
    for (std::size_t const size : {std::size_t{100}, radixTile<unsigned, NoValue> + 77}) {
        auto const keys = keysOf<unsigned>(Spread::uniform, size, random);
        for (auto const& bits :
             {algo::KeyBits{0, 20}, algo::KeyBits{5, 14}, algo::KeyBits{31, 32}, algo::KeyBits{7, 7}}) {
            auto const part = [=](unsigned key) { return key % (1ULL << bits.end) >> bits.begin; };
            expectSorted<NoValue>(queue, keys, [=](unsigned a, unsigned b) { return part(a) < part(b); }, bits);
            expectSorted<NoValue>(
                queue, keys, [=](unsigned a, unsigned b) { return part(a) > part(b); }, operation::Greater{}, bits);
        }
    }
}

DEVICE_TEST(Sort, TakesAnOrderOfTheUsersOwn) {
    std::mt19937 random{7};
    for (std::size_t const size : sizesAround(mergeTile<unsigned, unsigned>, random))
        expectSorted<unsigned>(queue, keysOf<unsigned>(Spread::uniform, size, random), ByResidue{}, ByResidue{});
}

/// As large as a key can be.
struct Record {
    int id;
    char text[700];

    CRIA_FN_HOST_ACC bool operator<(Record const& other) const { return id < other.id; }
    bool operator==(Record const&) const = default;
};

DEVICE_TEST(Sort, TakesAnyTriviallyCopyableKey) {
    std::mt19937 random{8};
    std::vector<Affine> maps;
    while (maps.size() < 5 * mergeTile<Affine, Odd> / 2) maps.push_back(make<Affine>(static_cast<unsigned>(random())));
    auto const byShift = [] CRIA_FN_HOST_ACC(Affine a, Affine b) { return a.b % 512 < b.b % 512; };
    expectSorted<Odd>(queue, maps, byShift, byShift);

    std::vector<Record> records(333, Record{});
    for (Record& record : records) {
        record.id = static_cast<int>(random() % 99);
        record.text[699] = static_cast<char>(random());
    }
    expectSorted<NoValue>(
        queue, records, [](auto const& a, auto const& b) { return a.id > b.id; }, operation::Greater{});
}

/// Every other segment has only even keys, and must come out sorted.
void expectPermutations(Queue const& queue, std::vector<int> const& offsets, Flaw flaw) {
    std::mt19937 random{9};
    auto keys = keysOf<unsigned>(Spread::uniform, static_cast<std::size_t>(offsets.back()), random);
    for (std::size_t s = 2; s < offsets.size(); s += 2)
        std::for_each(keys.begin() + offsets[s - 1], keys.begin() + offsets[s], [](unsigned& key) { key &= ~1U; });
    auto const buffer = upload(queue, keys);
    auto const values = upload(queue, ascending<unsigned>(keys.size()));
    if (offsets.size() == 2) algo::sortByKey(queue, buffer, values, ByResidue{flaw});
    else algo::segmentedSortByKey(queue, buffer, values, upload(queue, offsets), ByResidue{flaw});

    auto origins = download(queue, values);
    auto const moved = download(queue, buffer);
    for (std::size_t i = 0; i < keys.size(); ++i) ASSERT_EQ(moved[i], keys.at(origins[i]));
    for (std::size_t s = 1; s < offsets.size(); ++s) {
        EXPECT_TRUE(s % 2 == 1 ||
                    std::is_sorted(moved.begin() + offsets[s - 1], moved.begin() + offsets[s], ByResidue{}))
            << s;
        std::sort(origins.begin() + offsets[s - 1], origins.begin() + offsets[s]);
    }
    EXPECT_TRUE(origins == ascending<unsigned>(keys.size()));
}

DEVICE_TEST(Sort, GivesSomePermutationWhereTheOrderIsNone) {
    int const many = (onGpu() ? 500 : 9) * static_cast<int>(mergeTile<unsigned, unsigned>) + 5;
    for (auto const flaw : {Flaw::reflexive, Flaw::always, Flaw::arbitrary, Flaw::rare}) {
        expectPermutations(queue, {0, many}, flaw);
        expectPermutations(queue, {0, 3, 50, 140, 230, 900, 2000, many, many + many / 3}, flaw);
    }
}

DEVICE_TEST(Sort, RefusesBadArgumentsBeforeMovingAnything) {
    auto const keys = upload(queue, std::vector{3U, 2U, 1U, 0U});
    auto const floats = filled(queue, 3, 0.F);
    EXPECT_ERROR(algo::sortByKey(queue, floats, keys), "sortByKey", "has 3", "has 4");
    EXPECT_ERROR(algo::sortByKey(queue, keys.subView(0, 2), keys.subView(1, 2), ByResidue{}),
                 "keys and values overlap");
    EXPECT_ERROR(algo::sort(queue, StridedView{keys.data(), 2, 2}), "sort", "gaps");
    EXPECT_ERROR(algo::sort(queue, keys, algo::KeyBits{0, 33}), "KeyBits{0, 33}", "32 bits");
    EXPECT_ERROR(algo::sort(queue, keys, algo::KeyBits{-1, 3}), "KeyBits{-1, 3}");
    EXPECT_ERROR(algo::sort(queue, keys, algo::KeyBits{4, 3}), "KeyBits{4, 3}");
    EXPECT_EQ(download(queue, keys), (std::vector{3U, 2U, 1U, 0U}));
}

/// Sorts more keys than any device has room for, and gives the scratch memory asked for over the data's size.
template <class Key, class Sort>
double shareAskedFor(Queue const& queue, Sort sort) {
    constexpr std::size_t size = std::size_t{1} << 42;
    auto const keys = upload(queue, std::vector<Key>{3, 2, 1});
    std::string message;
    try {
        sort(View{keys.data(), size});
    } catch (Error const& error) {
        message = error.what();
    }
    EXPECT_EQ(download(queue, keys), (std::vector<Key>{3, 2, 1}));
    EXPECT_NE(message.find("out of memory"), std::string::npos) << message;
    return std::stod(message.substr(message.find_first_of("0123456789"))) / (size * sizeof(Key));
}

DEVICE_TEST(Sort, NeedsLittleMoreThanTheDataAndLeavesItAloneWithoutThat) {
    auto const plain = [&](auto keys) { algo::sort(queue, keys); };
    auto const offsets = algo::generate<std::size_t>(1 << 30, Multiples{4096});
    // The values lie beyond the keys, and are as large.
    auto const paired = [&](auto keys) { algo::sortByKey(queue, keys, View{keys.data() + keys.size(), keys.size()}); };
    for (double const share :
         {shareAskedFor<std::int8_t>(queue, plain), shareAskedFor<unsigned>(queue, plain),
          shareAskedFor<unsigned>(queue, paired) / 2,
          shareAskedFor<unsigned>(queue, [&](auto keys) { algo::sort(queue, keys, ByResidue{}); }),
          shareAskedFor<float>(queue, [&](auto keys) { algo::segmentedSort(queue, keys, offsets); })}) {
        EXPECT_GE(share, 1.0);
        EXPECT_LE(share, 1.1);
    }
}

struct ScrambledByte {
    CRIA_FN_ACC std::int8_t operator()(std::size_t i) const { return static_cast<std::int8_t>(scramble(i) >> 9); }
};

DEVICE_TEST(Large, SortTakesMoreThanTwoToThe32Keys) {
    constexpr std::size_t size = (std::size_t{1} << 32) + 1027;
    if (queue.device().properties().memoryBytes < 4 * size) GTEST_SKIP() << "needs 16 GiB";
    auto const bytes = onHost::alloc<std::int8_t>(queue, size);
    View<std::int8_t> const keys = bytes;
    auto const counted = [&] {
        auto const counts = filled(queue, 256, std::size_t{0});
        algo::histogram(queue, View{reinterpret_cast<std::uint8_t*>(keys.data()), size}, counts);
        return download(queue, counts);
    };
    algo::forEach(queue, size, [=] CRIA_FN_ACC(std::size_t i) { keys[i] = ScrambledByte{}(i); });
    auto const before = counted();
    algo::sort(queue, keys);
    EXPECT_EQ(counted(), before);
    auto const falls = algo::generate<int>(size - 1, [=] CRIA_FN_ACC(std::size_t i) { return keys[i] > keys[i + 1]; });
    EXPECT_EQ(algo::reduce(queue, falls, 0, operation::Or{}), 0);
}

struct SortInBlocks {
    static constexpr unsigned most = 160, each = 3;

    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> keys, View<unsigned> values, unsigned count) const {
        std::size_t const first = acc.globalIndex() * each;
        Pack<unsigned, each> own, origins, again;
        for (unsigned i = 0; i < each; ++i) {
            again[i] = own[i] = keys[first + i];
            origins[i] = values[first + i];
        }
        algo::block::sortByKey<most>(acc, own, origins, ByResidue{}, count);
        // A second call meets the first one's shared memory.
        algo::block::sort<most>(acc, again, ByResidue{}, count);
        algo::block::sort<most>(acc, again, ByResidue{}, count);
        for (unsigned i = 0; i < each; ++i) {
            keys[first + i] = own[i] == again[i] ? own[i] : 0;
            values[first + i] = origins[i];
        }
    }
};

DEVICE_TEST(BlockSort, IsStableInBlocksOfAnySize) {
    std::mt19937 random{10};
    for (unsigned const threads : {1U, 31U, 64U, 100U, 160U}) {
        unsigned const size = threads * SortInBlocks::each;
        for (unsigned const count : {~0U, size / 2}) {
            auto const keys = keysOf<unsigned>(Spread::uniform, 2 * size, random);
            auto const buffer = upload(queue, keys);
            auto const values = upload(queue, ascending<unsigned>(keys.size()));
            queue.enqueue(ThreadSpec{.blocks = 2, .threads = threads}, SortInBlocks{}, buffer, values, count);
            auto origins = ascending<unsigned>(keys.size());
            for (unsigned const first : {0U, size})
                std::stable_sort(origins.begin() + first, origins.begin() + first + std::min(count, size),
                                 [&](unsigned a, unsigned b) { return ByResidue{}(keys[a], keys[b]); });
            EXPECT_EQ(download(queue, values), origins) << threads;
            EXPECT_EQ(download(queue, buffer), permuted(keys, origins)) << threads;
        }
    }
    auto const large = filled(queue, 161 * SortInBlocks::each, 0U);
    queue.enqueue(ThreadSpec{.threads = 161}, SortInBlocks{}, large, large, ~0U);
    EXPECT_ERROR(queue.wait(), "more threads than block::sort's MaxThreads");
}

} // namespace test
