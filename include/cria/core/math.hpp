#pragma once

#include <cria/core/floating.hpp>
#include <cria/platform/intrinsics.hpp>

#include <cmath>

namespace cria {
namespace detail {

template <bool Greater, class T>
CRIA_DETAIL_HOST_ACC constexpr T fastExtreme(T a, T b) {
    if constexpr (isOneOf<T, float, double>) {
        T result = 0;
        if (!__builtin_is_constant_evaluated() && hardwareExtreme<Greater>(a, b, result)) return result;
    }
    return extreme<Greater>(a, b);
}

} // namespace detail

namespace math {

// CUDA and HIP supply these for the GPU under the standard's own names.
using std::abs, std::fabs, std::fmod, std::remainder, std::remquo, std::fma, std::fmin, std::fmax, std::fdim;
using std::ceil, std::floor, std::trunc, std::round, std::lround, std::llround, std::nearbyint, std::rint, std::lrint,
    std::llrint;
using std::erf, std::erfc, std::tgamma, std::lgamma;
using std::exp, std::exp2, std::expm1, std::log, std::log2, std::log10, std::log1p;
using std::frexp, std::ldexp, std::modf, std::scalbn, std::ilogb, std::logb, std::nextafter, std::copysign;
using std::isfinite, std::isinf, std::isnan, std::signbit;
using std::pow, std::sqrt, std::cbrt, std::hypot;
using std::sin, std::cos, std::tan, std::asin, std::acos, std::atan, std::atan2;
using std::sinh, std::cosh, std::tanh, std::asinh, std::acosh, std::atanh;

template <class T>
    requires detail::isOneOf<T, float, double>
CRIA_DETAIL_HOST_ACC T rsqrt(T x) {
    return detail::reciprocalSqrt(x);
}

/// For floating values, min and max ignore a NaN and put -0 below +0.
template <class T>
CRIA_DETAIL_HOST_ACC constexpr T min(T a, T b) {
    return detail::fastExtreme<false>(a, b);
}

template <class T>
CRIA_DETAIL_HOST_ACC constexpr T max(T a, T b) {
    return detail::fastExtreme<true>(a, b);
}

template <detail::Integer T>
CRIA_DETAIL_HOST_ACC int popcount(T value) {
    return detail::countOnes(detail::Wrapping<T>{static_cast<detail::Bits<T>>(value)});
}

template <detail::Integer T>
CRIA_DETAIL_HOST_ACC int countlZero(T value) {
    constexpr int padding = 8 * static_cast<int>(sizeof(detail::Wrapping<T>) - sizeof(T));
    return detail::leadingZeros(detail::Wrapping<T>{static_cast<detail::Bits<T>>(value)}) - padding;
}

template <detail::Integer T>
CRIA_DETAIL_HOST_ACC int countrZero(T value) {
    return min(detail::trailingZeros(static_cast<detail::Wrapping<T>>(value)), 8 * static_cast<int>(sizeof(T)));
}

} // namespace math
} // namespace cria
