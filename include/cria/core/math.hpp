#pragma once

#include <cria/core/cmath.hpp>
#include <cria/core/packMath.hpp>
#include <cria/platform/intrinsics.hpp>

namespace cria::math {

/// 1 / sqrt(x), by a GPU's own approximation.
template <class T>
    requires detail::isOneOf<T, float, double>
CRIA_DETAIL_HOST_ACC T rsqrt(T x) {
    return detail::reciprocalSqrt(x);
}

/// For floating values, min and max ignore a NaN and put -0 below +0. For Packs they are element-wise.
template <class T>
CRIA_DETAIL_HOST_ACC constexpr T min(T a, T b) {
    if constexpr (detail::PackOfNumbers<T>) return detail::elementWise<detail::OnPair::min>(a, b);
    else return detail::fastExtreme<false>(a, b);
}

/// As min, the greater.
template <class T>
CRIA_DETAIL_HOST_ACC constexpr T max(T a, T b) {
    if constexpr (detail::PackOfNumbers<T>) return detail::elementWise<detail::OnPair::max>(a, b);
    else return detail::fastExtreme<true>(a, b);
}

/// The bits that are 1.
template <detail::Integer T>
CRIA_DETAIL_HOST_ACC int popcount(T value) {
    return detail::countOnes(detail::Wrapping<T>{static_cast<detail::Bits<T>>(value)});
}

/// The zeros above the highest 1, in T's own width.
template <detail::Integer T>
CRIA_DETAIL_HOST_ACC int countlZero(T value) {
    constexpr int padding = 8 * static_cast<int>(sizeof(detail::Wrapping<T>) - sizeof(T));
    return detail::leadingZeros(detail::Wrapping<T>{static_cast<detail::Bits<T>>(value)}) - padding;
}

/// The zeros below the lowest 1, in T's own width.
template <detail::Integer T>
CRIA_DETAIL_HOST_ACC int countrZero(T value) {
    return min(detail::trailingZeros(static_cast<detail::Wrapping<T>>(value)), 8 * static_cast<int>(sizeof(T)));
}

} // namespace cria::math
