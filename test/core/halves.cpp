#include "support.hpp"

#include <cmath>
#include <limits>

namespace test {

/// The value of a finite 16-bit pattern, from the definition of its format.
double valueOf(unsigned bits, int fractionBits) {
    int const bias = (1 << (14 - fractionBits)) - 1;
    unsigned const one = 1U << fractionBits;
    int const exponent = static_cast<int>(bits / one);
    return std::ldexp(bits % one + (exponent == 0 ? 0 : one), std::max(exponent, 1) - bias - fractionBits);
}

struct Narrow {
    template <class T, class From>
    CRIA_FN_ACC void operator()(Acc const& acc, View<T> narrowed, View<From> values) const {
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, values.size())) narrowed[i] = T{values[i]};
    }
};

/// Each value of T that a From holds, each tie, and the From on either side of that, with both signs.
template <class T, class From>
void expectNearestEven(Queue const& queue, int fractionBits, unsigned infinity) {
    using Limits = std::numeric_limits<From>;
    std::vector<From> values;
    std::vector<unsigned> expected;
    auto const add = [&](From value, unsigned bits) {
        values.push_back(value);
        expected.push_back(bits);
        if constexpr (Limits::is_signed) {
            values.push_back(-value);
            expected.push_back(bits | 0x8000);
        }
    };
    for (unsigned bits = 0; bits < infinity; ++bits) {
        double const exact = valueOf(bits, fractionBits), middle = (exact + valueOf(bits + 1, fractionBits)) / 2;
        if (Limits::is_integer && (middle != std::floor(middle) || middle > static_cast<double>(Limits::max())))
            continue;
        auto const tie = static_cast<From>(middle);
        add(static_cast<From>(exact), bits);
        add(tie, bits + bits % 2);
        if constexpr (Limits::is_integer) {
            add(tie - 1, bits);
            add(tie + 1, bits + 1);
        } else {
            add(std::nextafter(tie, From{0}), bits);
            add(std::nextafter(tie, Limits::infinity()), bits + 1);
        }
    }
    if constexpr (!Limits::is_integer) {
        add(Limits::denorm_min(), 0);
        add(Limits::max(), infinity);
        add(Limits::infinity(), infinity);
        EXPECT_TRUE(std::isnan(float{T{Limits::quiet_NaN()}}));
    }
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(T{values[i]}.bits(), expected[i]) << values[i];
    if constexpr (!std::is_same_v<From, long double>) {
        auto const narrowed =
            after(queue, ThreadSpec{4, 64}, std::vector<T>(values.size()), Narrow{}, onHost::upload(queue, values));
        for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(narrowed[i].bits(), expected[i]) << values[i];
    }
}

template <class T, class... From>
void expectNearestEvenFrom(Queue const& queue, int fractionBits, unsigned infinity) {
    (expectNearestEven<T, From>(queue, fractionBits, infinity), ...);
}

struct Widen {
    template <class T>
    CRIA_FN_ACC void operator()(Acc const& acc, View<float> values, T /*type*/) const {
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, values.size()))
            values[i] = T::fromBits(static_cast<std::uint16_t>(i));
    }
};

template <class T>
void expectEveryValue(Queue const& queue, int fractionBits, unsigned infinity) {
    auto const widened = after(queue, ThreadSpec{4, 64}, std::vector<float>(1 << 16), Widen{}, T{});
    for (unsigned bits = 0; bits < 1 << 16; ++bits) {
        unsigned const size = bits & 0x7fff;
        for (float const found : {widened[bits], float{T::fromBits(static_cast<std::uint16_t>(bits))}}) {
            ASSERT_EQ(std::isnan(found), size > infinity) << bits;
            if (size > infinity) continue;
            ASSERT_EQ(std::abs(found), size == infinity ? HUGE_VAL : valueOf(size, fractionBits)) << bits;
            ASSERT_EQ(std::signbit(found), bits != size) << bits;
        }
    }
}

DEVICE_TEST(Half, AndBFloat16WidenEveryPatternOnHostAndDevice) {
    expectEveryValue<Half>(queue, 10, 0x7c00);
    expectEveryValue<BFloat16>(queue, 7, 0x7f80);
}

DEVICE_TEST(Half, RoundsEveryTieToEvenOnHostAndDevice) {
    expectNearestEvenFrom<Half, float, double, long double, std::int64_t>(queue, 10, 0x7c00);
}
DEVICE_TEST(BFloat16, RoundsEveryTieToEvenOnHostAndDevice) {
    expectNearestEvenFrom<BFloat16, float, double, long double, int, std::int64_t, std::uint64_t>(queue, 7, 0x7f80);
}

using HalfLimits = std::numeric_limits<Half>;
static_assert(HalfLimits::is_specialized && HalfLimits::max() == 65504 && HalfLimits::lowest() == -65504);
static_assert(HalfLimits::infinity().bits() == 0x7c00 && HalfLimits::quiet_NaN().bits() == 0x7e00);
static_assert(HalfLimits::min() == 0x1p-14F && HalfLimits::denorm_min() == 0x1p-24F);
static_assert(HalfLimits::epsilon() == 0x1p-10F && HalfLimits::round_error() == 0.5F);
static_assert(HalfLimits::digits10 == 3 && HalfLimits::max_digits10 == 5 && HalfLimits::min_exponent == -13 &&
              HalfLimits::min_exponent10 == -4 && HalfLimits::max_exponent10 == 4);
using BFloat16Limits = std::numeric_limits<BFloat16 const>;
static_assert(BFloat16Limits::max() == 0x1.fep127F && BFloat16Limits::min() == 0x1p-126F);
static_assert(BFloat16Limits::epsilon() == 0x1p-7F && BFloat16Limits::infinity().bits() == 0x7f80);
static_assert(BFloat16Limits::digits10 == 2 && BFloat16Limits::max_digits10 == 4 &&
              BFloat16Limits::min_exponent10 == -37 && BFloat16Limits::max_exponent10 == 38);

struct Metres {
    constexpr operator double() const { return 2; }
};
static_assert(Half(Metres{}) == 2 && Half{BFloat16{3}} == 3 && Half(true) == 1);
static_assert(std::is_same_v<decltype(Half{} + Half{}), float>);

DEVICE_TEST(Half, AssignsWithArithmetic) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors, Half half, BFloat16 other) {
        expect(acc, errors, (half += other) == 5 && (half *= 3) == 15 && (half -= 1.0F) == 14 && (half /= 4.0) == 3.5F);
        expect(acc, errors, (other *= half) == 10.5F && (half = Half{2048}, half += 1 + 0x1p-40) == 2050);
        expect(acc, errors, half < std::numeric_limits<Half>::infinity());
    };
    EXPECT_EQ(errorsIn(queue, ThreadSpec{}, kernel, Half{2}, BFloat16{3}), 0U);
}

DEVICE_TEST(Fill, RoundsOnceAndRefusesToCutAnInteger) {
    auto const halves = onHost::alloc<Half>(queue, 1);
    onHost::fill(queue, halves, 2051 - 0x1p-30);
    EXPECT_EQ(onHost::download(queue, halves)[0], 2050);

    auto const bytes = onHost::alloc<std::uint8_t>(queue, 1);
    auto const afterFill = [&](auto value) {
        onHost::fill(queue, bytes, value);
        return int{onHost::download(queue, bytes)[0]};
    };
    EXPECT_EQ((std::vector{afterFill(-1), afterFill(~0U), afterFill(255), afterFill(~0x80), afterFill(7.0L)}),
              (std::vector{255, 255, 255, 127, 7}));
    for (int const value : {300, 256, -257}) EXPECT_ERROR(afterFill(value), "does not fit", "8 bits");
    for (long double const value : {1.5L, 256.0L, -1.0L}) EXPECT_ERROR(afterFill(value), "does not fit");
    EXPECT_EQ(onHost::download(queue, bytes)[0], 7);
}

} // namespace test
