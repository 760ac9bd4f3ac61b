#include "support.hpp"

#include <complex>
#include <random>

namespace test {

using math::Complex;

static_assert(sizeof(Complex<float>) == 8 && alignof(Complex<double>) == alignof(std::complex<double>));
static_assert(Complex<float>{1, 2} * Complex<float>{3, 4} / Complex<float>{1, 2} + 1 == Complex<float>{4, 4});
static_assert(std::is_convertible_v<Complex<float>, Complex<double>> &&
              !std::is_convertible_v<Complex<double>, Complex<float>>);

TEST(Complex, ConvertsToTheStandardsAndBack) {
    Complex<double> z = std::complex<double>{3, 4};
    std::complex<double> copied = z;
    EXPECT_EQ(copied, std::complex<double>(3, 4));
    copied = (2.0 * conj(z) - 1) / 2;
    EXPECT_EQ(copied, std::complex<double>(2.5, -4));
    EXPECT_EQ(std::complex<double>{1 - z}, std::complex<double>(-2, -4));
    EXPECT_EQ(static_cast<std::complex<double>>(25 / z), std::complex<double>(3, -4));
    z *= z;
    z += copied;
    z /= 0.5;
    EXPECT_TRUE(z.real() == -9 && z.imag() == 40 && norm(z) == 41 * 41 && abs(z) == 41 && z != -9);
    EXPECT_LT(abs(math::polar(41.0, arg(z)) - z), 1e-13);

    Complex<float> narrow{std::complex<double>{1, 2}};
    z = std::complex<float>{3, 4};
    narrow *= z;
    EXPECT_EQ(testing::PrintToString(narrow), "(-5,10)");
    narrow = z;
    EXPECT_EQ(narrow, Complex<float>(3, 4));
    EXPECT_EQ(Complex<float>(1e30F, 1e-20F) / Complex<float>(1), Complex<float>(1e30F, 1e-20F));

    using namespace std;
    using namespace math;
    static_assert(is_same_v<decltype(polar(1.0, 2.0)), complex<double>>);
}

template <class T>
struct ComplexResults {
    Complex<T> z, w, product, quotient, root, exponential, logarithm;
    T size;
};

struct ComputeComplex {
    template <class T>
    CRIA_FN_ACC void operator()(Acc const& acc, View<ComplexResults<T>> all) const {
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, all.size())) {
            Complex<T> const z = all[i].z, w = all[i].w;
            all[i] = {z, w, z * w, z / w, math::sqrt(z), math::exp(z), math::log(z), math::abs(z)};
        }
    }
};

/// The standard library's answer, from a type in which nothing overflows on the way.
using WideComplex = std::complex<long double>;

template <class T>
bool isNear(T found, long double exact, long double scale) {
    using Limits = std::numeric_limits<T>;
    if (std::isnan(exact)) return std::isnan(found);
    if (found == static_cast<T>(exact)) return true;
    if (std::isinf(found)) return std::isfinite(exact) && std::abs(exact) > Limits::max() * (1 - 8 * Limits::epsilon());
    return std::abs(found - exact) <= 8 * (scale * Limits::epsilon() + Limits::denorm_min());
}

/// For arithmetic, whose error is relative to the whole, and whose infinities have no fixed other part.
template <class T>
bool isNearAsAWhole(Complex<T> found, WideComplex exact) {
    if (std::isinf(std::abs(exact))) return std::isinf(found.real()) || std::isinf(found.imag());
    return isNear(found.real(), exact.real(), std::abs(exact)) && isNear(found.imag(), exact.imag(), std::abs(exact));
}

template <class T>
bool isNearPart(T found, long double exact, bool hasSign) {
    return isNear(found, exact, std::abs(exact)) &&
           (!hasSign || exact != 0 || std::signbit(found) == std::signbit(exact));
}

template <class T>
bool isNearInEachPart(Complex<T> found, WideComplex exact) {
    // The standard leaves the signs of zeros open beside a NaN, and for exp(-inf + i inf).
    bool const hasSigns = !std::isnan(std::abs(exact)) && std::abs(exact) != 0;
    return isNearPart(found.real(), exact.real(), hasSigns) && isNearPart(found.imag(), exact.imag(), hasSigns);
}

template <class T>
void expectAsTheStandards(Queue const& queue) {
    using Limits = std::numeric_limits<T>;
    std::vector<T> parts{Limits::quiet_NaN()};
    for (T const part : {T{0}, Limits::denorm_min(), Limits::min(), T{1}, std::log(Limits::max()) + T{0.25},
                         Limits::max(), Limits::infinity()})
        parts.insert(parts.end(), {part, -part});
    std::vector<ComplexResults<T>> cases;
    auto const add = [&](T a, T b, T c, T d) { cases.push_back({{a, b}, {c, d}, {}, {}, {}, {}, {}, 0}); };
    for (T const a : parts)
        for (T const b : parts)
            for (T const c : parts)
                for (T const d : parts) add(a, b, c, d);
    std::mt19937 random{16};
    for (int const range : {2, Limits::max_exponent}) {
        auto const any = [&] {
            int const power = std::uniform_int_distribution{-range, range}(random);
            return std::ldexp(std::uniform_real_distribution<T>{-1, 1}(random), power);
        };
        for (int i = 0; i < 5000; ++i) add(any(), any(), any(), any());
    }
    add(static_cast<T>(0.6), static_cast<T>(0.8001), 1, 1);
    add(T{0.70710677F}, T{0.70710677F}, 1, 1);

    for (auto const& found : after(queue, ThreadSpec{4, 64}, cases, ComputeComplex{})) {
        WideComplex const z{found.z.real(), found.z.imag()}, w{found.w.real(), found.w.imag()};
        // As in std::complex, a product may overflow on the way.
        bool const mayOverflow = std::abs(z) * std::abs(w) > Limits::max() && std::isfinite(std::abs(z * w));
        ASSERT_TRUE(mayOverflow || isNearAsAWhole(found.product, z * w)) << z << " * " << w;
        ASSERT_TRUE(isNearAsAWhole(found.quotient, z / w)) << z << " / " << w;
        ASSERT_TRUE(isNear(found.size, std::abs(z), std::abs(z))) << z;
        ASSERT_TRUE(isNearInEachPart(found.exponential, std::exp(z))) << z;
        ASSERT_TRUE(isNearInEachPart(found.logarithm, std::log(z))) << z;
        ASSERT_TRUE(isNearInEachPart(found.root, std::sqrt(z))) << z;
        ASSERT_TRUE(std::isnan(found.root.imag()) || std::signbit(found.root.imag()) == std::signbit(z.imag())) << z;
    }
}

DEVICE_TEST(Complex, AgreesWithTheStandardsAtEveryEdge) {
    expectAsTheStandards<float>(queue);
    expectAsTheStandards<double>(queue);
}

DEVICE_TEST(Complex, ServesAtomicsShufflesAndAlgorithms) {
    using Z = Complex<float>;
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<Z> cells) {
        Z const own{static_cast<float>(acc.threadIndex()), 1};
        onAcc::atomicAdd(acc, &cells[0], onAcc::warp::shflXor(acc, own, 1));
        onAcc::atomicSub(acc, &cells[1], 2);
    };
    EXPECT_TRUE(after(queue, ThreadSpec{2, 64}, std::vector<Z>(2), kernel) == (std::vector<Z>{{63 * 64, 128}, -256}));

    auto const items = filled(queue, 5000, Z{1, -2});
    EXPECT_TRUE(algo::reduce(queue, items, 0) == Z(5000, -10'000));
    static_assert(std::is_same_v<decltype(algo::reduce(queue, items, Complex<double>{})), Complex<double>>);
    auto const out = filled(queue, 1, Z{0, 1});
    algo::scatterReduce(queue, filled(queue, 5000, 0), items, out);
    EXPECT_TRUE(onHost::download(queue, out)[0] == Z(5000, -9999));
}

} // namespace test
