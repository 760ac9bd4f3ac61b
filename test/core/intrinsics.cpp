#include "support.hpp"

namespace test::intrinsics {

template <class T>
CRIA_FN_ACC bool reverses(T value) {
    T const reversed = math::bitReverse(value);
    for (unsigned bit = 0; bit < 8 * sizeof(T); ++bit)
        if ((value >> bit & 1) != (reversed >> (8 * sizeof(T) - 1 - bit) & 1)) return false;
    return true;
}

/// By long multiplication.
CRIA_FN_ACC inline std::uint64_t upperHalf(std::uint64_t a, std::uint64_t b) {
    constexpr std::uint64_t low = 0xffff'ffff;
    std::uint64_t const first = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
    return (a >> 32) * (b >> 32) + (first >> 32) + (((first & low) + (a & low) * (b >> 32)) >> 32);
}

DEVICE_TEST(Intrinsics, OfIntegersAgreeWithPlainArithmetic) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors) {
        unsigned const a = scramble(acc.globalIndex()), b = scramble(a + 1), c = scramble(b);
        std::uint64_t const x = std::uint64_t{a} << 32 | b, y = std::uint64_t{c} << 32 | a;
        auto const signedX = static_cast<long long>(x), signedY = static_cast<long long>(y);
        expect(acc, errors, math::mulHi(a, b) == std::uint64_t{a} * b >> 32);
        expect(acc, errors,
               math::mulHi(static_cast<int>(a), static_cast<int>(c)) == (signedX >> 32) * (signedY >> 32) >> 32);
        expect(acc, errors, math::mulHi(x, y) == upperHalf(x, y));
        expect(acc, errors,
               static_cast<std::uint64_t>(math::mulHi(signedX, signedY)) ==
                   upperHalf(x, y) - (signedX < 0 ? y : 0) - (signedY < 0 ? x : 0));
        expect(acc, errors,
               reverses(a) && reverses(signedX) && reverses(static_cast<std::int8_t>(a)) &&
                   reverses(static_cast<std::uint16_t>(b)));
        for (unsigned byte = 0; byte < 4; ++byte)
            expect(acc, errors,
                   (math::bytePermute(b, a, c) >> 8 * byte & 0xff) == (x >> 8 * (c >> 4 * byte & 7) & 0xff));
    };
    EXPECT_EQ(errorsIn(queue, ThreadSpec{.blocks = 20, .threads = 100}, kernel), 0U);
    EXPECT_EQ(math::bytePermute(0x3322'1100, 0x7766'5544, 0x0527), 0x0055'2277U);
}

DEVICE_TEST(Intrinsics, OfFloatsKeepTheirBounds) {
    constexpr int count = 20'001;
    auto const results = onHost::alloc<Pack<float, 7>>(queue, count);
    algo::forEach(queue, count, [out = results.view()] CRIA_FN_ACC(int i) {
        float const x = static_cast<float>(i - 10'000) * 3.14e-4F, grown = math::fast::exp(25 * x);
        out[i] = {25 * x,
                  grown,
                  math::fast::log(grown),
                  x,
                  math::fast::sin(x),
                  math::fast::cos(x),
                  math::fast::divide(x, grown)};
    });
    auto const ulp = [](double value) { return std::ldexp(1.0, std::max(std::ilogb(value), -126) - 23); };
    for (auto const& result : onHost::download(queue, results)) {
        std::vector<double> const got(std::begin(result.values), std::end(result.values));
        double const power = got[0], grown = got[1], x = got[3];
        ASSERT_NEAR(grown, std::exp(power), (2 + 1.2 * std::abs(power)) * ulp(std::exp(power)));
        ASSERT_NEAR(got[2], std::log(grown), grown >= 0.5 && grown <= 2 ? 0x1p-21 : 3 * ulp(std::log(grown)));
        ASSERT_NEAR(got[4], std::sin(x), 0x1p-21);
        ASSERT_NEAR(got[5], std::cos(x), 0x1p-21);
        ASSERT_NEAR(got[6], x / grown, 2 * ulp(x / grown));
    }
}

} // namespace test::intrinsics
