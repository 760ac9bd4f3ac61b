#pragma once

#include <cria/core/integer.hpp>

// Narrowing that sets the last bit of an inexact result. Rounding that again, to at least two bits fewer, gives what
// one rounding would have.
namespace cria::detail {

/// In integers, which no flag flushes. A zero may come out as the least subnormal of its sign.
CRIA_DETAIL_HOST_ACC constexpr float toOddFloat(double value) {
    constexpr std::uint64_t leading = std::uint64_t{1} << 52;
    auto const bits = bitCast<std::uint64_t>(value);
    std::uint64_t const fraction = bits & (leading - 1);
    auto const sign = static_cast<std::uint32_t>(bits >> 63) << 31;
    int const exponent = static_cast<int>(bits >> 52 & 0x7ffU) - (1023 - 127);
    if (exponent >= 0xff) {
        bool const isNan = exponent == 0x7ff - (1023 - 127) && fraction != 0;
        return bitCast<float>(sign | (isNan ? 0x7fc0'0000U : 0x7f80'0000U));
    }
    int const shift = exponent > 0 ? 29 : exponent > -24 ? 30 - exponent : 54;
    std::uint64_t const significand = leading | fraction;
    auto const kept = static_cast<std::uint32_t>(significand >> shift) | (significand << (64 - shift) != 0 ? 1U : 0U);
    return bitCast<float>(sign | ((exponent > 0 ? static_cast<std::uint32_t>(exponent - 1) << 23 : 0) + kept));
}

/// It keeps at least 42 bits.
template <Integer T>
CRIA_DETAIL_HOST_ACC constexpr double toOddDouble(T value) {
    if constexpr (sizeof(T) == 8) {
        constexpr T dropped = 0x7ff;
        if ((isNegative(value) ? ~value : value) >> 53 != 0)
            value = (value & ~dropped) | ((value & dropped) != 0 ? dropped + 1 : 0);
    }
    return static_cast<double>(value);
}

template <class T>
    requires std::is_same_v<T, long double>
constexpr double toOddDouble(T value) {
    auto const nearest = static_cast<double>(value);
    if constexpr (hasLongDouble) {
        auto const bits = bitCast<std::uint64_t>(nearest);
        if (bits % 2 == 0 && (nearest < value || nearest > value))
            return bitCast<double>((nearest < value) == (value > 0) ? bits + 1 : bits - 1);
    }
    return nearest;
}

} // namespace cria::detail
