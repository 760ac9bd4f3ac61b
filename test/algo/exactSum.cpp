#include "algo/reference.hpp"
#include "support.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <random>

namespace test {

using onHost::download;
using onHost::upload;

struct AddToShared {
    template <class T>
    CRIA_FN_ACC void operator()(Acc const& acc, View<ExactSum<T>> total, View<T> terms) const {
        auto* const local = onAcc::shared<ExactSum<T>>(acc);
        if (acc.threadIndex() == 0) *local = {};
        onAcc::sync(acc, scope::block);
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, terms.size()))
            onAcc::atomicAdd(acc, local, terms[i], scope::block, order::relaxed);
        onAcc::sync(acc, scope::block);
        if (acc.threadIndex() == 0) onAcc::atomicAdd(acc, total.data(), *local);
    }
};

template <class T>
bool sameBits(T a, T b) {
    return (std::isnan(a) && std::isnan(b)) || (a == b && std::signbit(a) == std::signbit(b));
}

/// All three ways to an exact sum must give `expected`.
template <class T>
void expectSum(Queue const& queue, std::vector<T> const& terms, T expected) {
    auto const buffer = upload(queue, terms);
    auto const out = filled(queue, 1, T{-0.0});
    algo::scatterExactSum(queue, filled(queue, terms.size(), 0), buffer, out);
    auto const total =
        after(queue, ThreadSpec{.blocks = 3, .threads = 45}, std::vector<ExactSum<T>>(1), AddToShared{}, buffer);
    for (T const found : {algo::exactSum(queue, buffer), download(queue, out)[0], total[0].value()})
        EXPECT_TRUE(sameBits(found, expected))
            << std::hexfloat << found << " is not " << expected << ", for " << terms.size() << " terms";
}

template <class T>
void expectEdgeCases(Queue const& queue) {
    using Limits = std::numeric_limits<T>;
    T const huge = Limits::max();
    T const tiny = Limits::denorm_min();
    T const ulp = Limits::epsilon();
    T const infinity = Limits::infinity();
    T const hugeUlp = huge - std::nextafter(huge, T{0});
    auto const check = [&](std::vector<T> const& terms, T expected) { expectSum(queue, terms, expected); };
    check({}, 0);
    check({-0.0, -0.0}, 0);
    check({huge, tiny, -huge}, tiny);
    check({huge, huge, huge, -huge, -huge}, huge);
    check({-huge, -huge}, -infinity);
    check({huge, hugeUlp / 2}, infinity);
    check({huge, hugeUlp / 2, -tiny}, huge);
    check({1, ulp / 2}, 1);
    check({1 + ulp, ulp / 2}, 1 + 2 * ulp);
    check({-1, -ulp / 2, -tiny}, -1 - ulp);
    check({Limits::min(), -tiny}, Limits::min() - tiny);
    check({infinity, -huge, -huge}, infinity);
    check({infinity, 1, -infinity}, Limits::quiet_NaN());
    check({1, -Limits::quiet_NaN()}, Limits::quiet_NaN());
}

DEVICE_TEST(ExactSum, RoundsOnceThroughTiesSubnormalsAndOverflow) {
    expectEdgeCases<float>(queue);
    expectEdgeCases<double>(queue);
}

/// Terms within `range` binades of a random one, half of which cancel.
template <class T>
std::vector<T> randomTerms(std::mt19937_64& random, std::size_t size, int range) {
    using Limits = std::numeric_limits<T>;
    int const lowest = Limits::min_exponent - Limits::digits;
    int const centre = std::uniform_int_distribution{lowest, Limits::max_exponent}(random);
    std::uniform_int_distribution exponent{std::max(centre - range, lowest),
                                           std::min(centre + range, Limits::max_exponent)};
    std::vector<T> terms;
    while (terms.size() < size) {
        terms.push_back(std::ldexp(std::uniform_real_distribution<T>{-0.99F, 0.99F}(random), exponent(random)));
        if (random() % 2 == 0) terms.push_back(-terms.back());
    }
    std::shuffle(terms.begin(), terms.end(), random);
    return terms;
}

template <class T>
void expectRandomSums(Queue const& queue) {
    std::mt19937_64 random{3};
    for (int trial = 0; trial < 24; ++trial) {
        auto const terms =
            randomTerms<T>(random, trial == 0 ? (onGpu() ? 300'000 : 20'000) : random() % 300, 1 << trial % 12);
        expectSum(queue, terms, roundedSum(terms));
    }
}

DEVICE_TEST(ExactSum, MatchesUnboundedArithmetic) {
    expectRandomSums<float>(queue);
    expectRandomSums<double>(queue);
}

template <class T>
void expectLongRuns(Queue const& queue) {
    using Limits = std::numeric_limits<T>;
    for (T const term : {Limits::max(), 2 - Limits::epsilon(), Limits::min() - Limits::denorm_min()}) {
        // Enough of one exponent to fill a core's bin several times.
        std::vector<T> terms(5000, term);
        terms.resize(9999, -term);
        EXPECT_EQ(algo::exactSum(queue, upload(queue, terms)), term);
        terms[4000] = -Limits::infinity();
        EXPECT_EQ(algo::exactSum(queue, upload(queue, terms)), -Limits::infinity());
    }
}

DEVICE_TEST(ExactSum, TakesLongRunsOfOneExponent) {
    expectLongRuns<float>(queue);
    expectLongRuns<double>(queue);
}

DEVICE_TEST(ScatterExactSum, IncludesWhatEachKeyHeld) {
    std::mt19937_64 random{9};
    auto const values = randomTerms<float>(random, 5000, 30);
    std::vector<std::vector<float>> byKey;
    std::vector<std::uint8_t> keys(values.size());
    std::vector<float> const start(values.begin(), values.begin() + 50);
    for (float const value : start) byKey.push_back({value});
    for (std::size_t i = 0; i < keys.size(); ++i)
        byKey[keys[i] = static_cast<std::uint8_t>(random() % 49)].push_back(values[i]);

    auto const out = upload(queue, start);
    algo::scatterExactSum(queue, upload(queue, keys), upload(queue, values), out);
    auto const sums = download(queue, out);
    for (std::size_t key = 0; key < sums.size(); ++key) EXPECT_EQ(sums[key], roundedSum(byKey[key])) << key;
}

// The value has all 24 bits set, at the very top of its limb.
DEVICE_TEST(Large, AnExactSumOverflowsNoLimb) {
    std::size_t const size = std::size_t{1} << (onGpu() ? 33 : 26);
    if (queue.device().properties().memoryBytes < 6 * size) GTEST_SKIP() << "needs 48 GiB";
    float const term = std::bit_cast<float>(120U << 23 | 0x7f'ffffU);
    EXPECT_EQ(algo::exactSum(queue, filled(queue, size, term)), term * static_cast<float>(size));
}

DEVICE_TEST(ExactSum, GathersPartsWithoutRoundingThem) {
    auto const sum = filled(queue, 1, ExactSum<float>{});
    algo::exactSum(queue, onHost::upload(queue, std::vector{1e30F, 1.0F}), sum);
    algo::exactSum(queue, filled(queue, 0, 1.0F), sum);
    algo::exactSum(queue, filled(queue, 70'001, -0.5F), sum);
    ExactSum<float> total = onHost::download(queue, sum)[0];
    total.add(-1e30F);
    EXPECT_EQ(total.value(), -34'999.5F);
}

} // namespace test
