#include "support.hpp"

#include <cmath>

namespace test {

// clang-format off
#define FOR_UNARY(X, a) X(fabs, a) X(ceil, a) X(floor, a) X(trunc, a) X(round, a) X(lround, a) X(llround, a) \
    X(nearbyint, a) X(rint, a) X(lrint, a) X(llrint, a) X(erf, a) X(erfc, a) X(tgamma, a) X(lgamma, a) X(exp, a) \
    X(exp2, a) X(expm1, a) X(log, a) X(log2, a) X(log10, a) X(log1p, a) X(ilogb, a) X(logb, a) X(isfinite, a) \
    X(isinf, a) X(isnan, a) X(isnormal, a) X(fpclassify, a) X(signbit, a) X(sqrt, a) X(cbrt, a) X(sin, a) X(cos, a) \
    X(tan, a) X(asin, a) X(acos, a) X(atan, a) X(sinh, a) X(cosh, a) X(tanh, a) X(asinh, a) X(acosh, a) X(atanh, a) \
    X(abs, a) X(frexp, a, &whole) X(abs, whole) X(ldexp, a, 3) X(scalbn, a, 3) X(scalbln, a, 3L)
#define FOR_BINARY(X, a, b) X(fmod, a, b) X(remainder, a, b) X(remquo, a, b, &whole) X(ldexp, 1, whole % 8) \
    X(fmin, a, b) X(fmax, a, b) \
    X(fdim, a, b) X(nextafter, a, b) X(copysign, a, b) X(pow, a, b) X(hypot, a, b) X(atan2, a, b) X(isgreater, a, b) \
    X(isgreaterequal, a, b) X(isless, a, b) X(islessequal, a, b) X(islessgreater, a, b) X(isunordered, a, b) \
    FOR_TERNARY(X, a, b, f) FOR_TERNARY(X, a, b, d) FOR_TERNARY(X, a, b, i)
#define FOR_TERNARY(X, a, b, c) X(fma, a, b, c) X(hypot, a, b, c) X(lerp, a, b, c)
#define FOR_ALL_CALLS(X) FOR_UNARY(X, f) FOR_UNARY(X, d) FOR_UNARY(X, i) \
    FOR_BINARY(X, f, f) FOR_BINARY(X, f, d) FOR_BINARY(X, f, i) FOR_BINARY(X, d, f) FOR_BINARY(X, d, d) \
    FOR_BINARY(X, d, i) FOR_BINARY(X, i, f) FOR_BINARY(X, i, d) FOR_BINARY(X, i, i) X(modf, f, &f) X(modf, d, &d) \
    X(abs, f) X(ceil, d)
// clang-format on

struct Answer {
    double value;
    unsigned bytes;
    bool isFloating;

    template <class T>
    static CRIA_FN_HOST_ACC Answer of(T result) {
        return {static_cast<double>(result), sizeof(T), std::is_floating_point_v<T>};
    }
};

struct CallEverything {
    CRIA_FN_ACC void operator()(Acc const& /*acc*/, View<Answer> answers, float f, double d, int i) const {
        Answer* next = answers.data();
        int whole = 0;
#define CALL(name, ...) *next++ = Answer::of(math::name(__VA_ARGS__));
        FOR_ALL_CALLS(CALL)
#undef CALL
    }
};

DEVICE_TEST(Math, HasTheStandardsAnswersAndTypesForEachMixOfArguments) {
    std::vector<std::pair<char const*, Answer>> expected;
    float f = 0.75F;
    double d = -2.5;
    int const i = 3;
    auto const answers = onHost::alloc<Answer>(queue, 500);
    queue.enqueue(ThreadSpec{}, CallEverything{}, answers, f, d, i);
    int whole = 0;
#define CALL(name, ...) expected.emplace_back(#name "(" #__VA_ARGS__ ")", Answer::of(std::name(__VA_ARGS__)));
    FOR_ALL_CALLS(CALL)
#undef CALL
    auto const found = onHost::download(queue, answers.subView(0, expected.size()));
    for (std::size_t k = 0; k < expected.size(); ++k) {
        auto const& [call, right] = expected[k];
        EXPECT_TRUE(found[k].bytes == right.bytes && found[k].isFloating == right.isFloating) << call;
        if (std::isnan(right.value)) EXPECT_TRUE(std::isnan(found[k].value)) << call;
        else
            EXPECT_NEAR(found[k].value, right.value, std::abs(right.value) * (right.bytes == 4 ? 1e-6 : 1e-14)) << call;
    }
}

TEST(Math, TakesTheHostsOtherTypes) {
    long double const three = 3;
    int quotient = 0;
    EXPECT_EQ(math::hypot(three, 5), std::hypot(three, 5));
    EXPECT_EQ(math::hypot(three, 4.0F, 12), 13);
    EXPECT_EQ(math::remquo(7, three, &quotient), 1);
    EXPECT_EQ(math::hypot(Half{3}, Half{4}, Half{12}), 13);
    EXPECT_EQ(math::hypot(0x3p1000, 0x4p1000, 0xcp1000), 0xdp1000);
    EXPECT_EQ((std::vector{math::fpclassify(0.0F), math::fpclassify(1e-40F), math::fpclassify(Half{1e-6F}),
                           math::fpclassify(NAN), math::fpclassify(-HUGE_VAL)}),
              (std::vector{FP_ZERO, FP_SUBNORMAL, FP_SUBNORMAL, FP_NAN, FP_INFINITE}));
}

TEST(Math, CanBeUsedBesideStd) {
    using namespace std;
    using namespace math;
    int quotient = 0;
    EXPECT_TRUE(hypot(3, 4.0F) == 5 && hypot(3.0, 4.0, 12) == 13 && remquo(7, 3.0F, &quotient) == 1);
    EXPECT_TRUE(isnormal(1) && isless(1, 2.0F) && pow(2.0F, 3) == 8);
}

DEVICE_TEST(Math, GivesTheUsualAnswersInAKernel) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors, float four, float nan,
                                       std::uint8_t twelve) {
        expect(acc, errors, math::sqrt(four) == 2 && math::fma(four, four, four) == 20 && math::floor(four / 3) == 1);
        expect(acc, errors,
               math::abs(math::exp(math::log(double{four})) - 4) < 1e-14 &&
                   math::abs(math::rsqrt(four) - 0.5F) < 1e-6F);
        expect(acc, errors, math::min(nan, four) == 4 && math::max(four, nan) == 4 && math::isnan(nan));
        expect(acc, errors, math::signbit(math::min(four - 4, -0.0F)) && !math::signbit(math::max(-0.0F, four - 4)));
        expect(acc, errors,
               math::popcount(twelve) == 2 && math::countlZero(twelve) == 4 && math::countrZero(twelve) == 2);
        expect(acc, errors,
               math::popcount(std::int8_t{-1}) == 8 && math::countrZero(std::uint16_t{0}) == 16 &&
                   math::countlZero(0LL) == 64);
        static_assert(ceilDiv(7, 2) == 4);
        expect(acc, errors, ceilDiv(twelve, 5) == 3);
    };
    EXPECT_EQ(errorsIn(queue, ThreadSpec{}, kernel, 4.0F, NAN, std::uint8_t{12}), 0U);
}

} // namespace test
