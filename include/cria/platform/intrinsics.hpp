#pragma once

#include <cria/platform/compiler.hpp>
#include <cria/platform/dispatch.hpp>

#include <cmath>
#include <cstdint>
#include <type_traits>

// Declared, not included: the vendors' headers for these types are slow to compile.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
struct __half;
struct __nv_bfloat16;
struct __hip_bfloat16;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace cria::detail {

template <class T>
inline constexpr bool isVendorHalf = std::is_same_v<T, __half>;
template <class T>
inline constexpr bool isVendorBFloat16 = std::is_same_v<T, __nv_bfloat16> || std::is_same_v<T, __hip_bfloat16>;

/// NVIDIA's GPUs have no wider type than double, and nvcc says so wherever one is used.
inline constexpr bool hasLongDouble = !CRIA_IS_NVIDIA;

template <class To, class From>
CRIA_DETAIL_HOST_ACC constexpr To bitCast(From const& from) {
    return __builtin_bit_cast(To, from);
}

CRIA_DETAIL_HOST_ACC int countOnes(std::uint32_t bits) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (return __popc(bits);), (return __builtin_popcount(bits);))
}
CRIA_DETAIL_HOST_ACC int countOnes(std::uint64_t bits) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (return __popcll(bits);), (return __builtin_popcountll(bits);))
}

CRIA_DETAIL_HOST_ACC int leadingZeros(std::uint32_t bits) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (return __clz(static_cast<int>(bits));),
                   (return bits == 0 ? 32 : __builtin_clz(bits);))
}
CRIA_DETAIL_HOST_ACC int leadingZeros(std::uint64_t bits) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (return __clzll(static_cast<long long>(bits));),
                   (return bits == 0 ? 64 : __builtin_clzll(bits);))
}

CRIA_DETAIL_HOST_ACC int trailingZeros(std::uint32_t bits) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (return leadingZeros(__brev(bits));), (return bits == 0 ? 32 : __builtin_ctz(bits);))
}
CRIA_DETAIL_HOST_ACC int trailingZeros(std::uint64_t bits) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (return leadingZeros(std::uint64_t{__brevll(bits)});),
                   (return bits == 0 ? 64 : __builtin_ctzll(bits);))
}

/// `word` with the one or two bytes of `part` at `offset`, which is a multiple of their number.
template <class Part>
CRIA_DETAIL_HOST_ACC std::uint32_t insertBytes(std::uint32_t word, Part part, unsigned offset) {
#if CRIA_IS_NVIDIA
    // Each digit of the selector names a byte: 0 to 3 are the word's, and 4 and 5 the part's.
    unsigned const selector =
        sizeof(Part) == 2 ? 0x3254 + offset * ((0x5410 - 0x3254) / 2) : 0x3210 + ((4 - offset) << 4 * offset);
    asm("{ .reg .b32 wide; mov.b32 wide, {%1, %1}; prmt.b32 %0, %0, wide, %2; }"
        : "+r"(word)
        : "h"(std::uint16_t{part}), "r"(selector));
    return word;
#else
    std::uint32_t const mask = ((1U << 8 * sizeof(Part)) - 1) << 8 * offset;
    return (word & ~mask) | std::uint32_t{part} << 8 * offset;
#endif
}

/// The upper half of the whole product.
CRIA_DETAIL_HOST_ACC std::uint64_t multiplyHigh(std::uint64_t a, std::uint64_t b) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (return __umul64hi(a, b);),
                   (return static_cast<std::uint64_t>(__uint128_t{a} * b >> 64);))
}

CRIA_DETAIL_HOST_ACC std::int64_t multiplyHigh(std::int64_t a, std::int64_t b) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (return __mul64hi(a, b);),
                   (return static_cast<std::int64_t>(__int128_t{a} * b >> 64);))
}
CRIA_DETAIL_HOST_ACC std::uint32_t multiplyHigh(std::uint32_t a, std::uint32_t b) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (return __umulhi(a, b);),
                   (return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);))
}
CRIA_DETAIL_HOST_ACC std::int32_t multiplyHigh(std::int32_t a, std::int32_t b) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (return __mulhi(a, b);),
                   (return static_cast<std::int32_t>(std::int64_t{a} * b >> 32);))
}

CRIA_DETAIL_HOST_ACC std::uint32_t reverseBits(std::uint32_t bits) {
#if CRIA_IS_NVIDIA
    return __brev(bits);
#elif defined(__clang__) && !defined(__NVCC__)
    return __builtin_bitreverse32(bits);
#else
    bits = (bits & 0x5555'5555U) << 1 | (bits >> 1 & 0x5555'5555U);
    bits = (bits & 0x3333'3333U) << 2 | (bits >> 2 & 0x3333'3333U);
    return __builtin_bswap32((bits & 0x0f0f'0f0fU) << 4 | (bits >> 4 & 0x0f0f'0f0fU));
#endif
}

/// Each of the selector's four lowest hexadecimal digits picks a byte of `high` and `low`, modulo 8.
CRIA_DETAIL_HOST_ACC std::uint32_t permuteBytes(std::uint32_t low, std::uint32_t high, std::uint32_t selector) {
#if CRIA_IS_NVIDIA
    return __byte_perm(low, high, selector);
#elif CRIA_IS_AMD
    std::uint32_t const halves = (selector & 0x77U) | (selector & 0x7700U) << 8;
    return __builtin_amdgcn_perm(high, low, (halves | halves << 4) & 0x0707'0707U);
#else
    std::uint64_t const bytes = std::uint64_t{high} << 32 | low;
    std::uint32_t result = 0;
    for (unsigned i = 0; i < 4; ++i)
        result |= static_cast<std::uint32_t>(bytes >> 8 * (selector >> 4 * i & 7U) & 0xffU) << 8 * i;
    return result;
#endif
}

CRIA_DETAIL_HOST_ACC float reciprocalSqrt(float x) {
    CRIA_IF_TARGET(CRIA_IS_DEVICE, (return ::rsqrtf(x);), (return 1 / std::sqrt(x);))
}
CRIA_DETAIL_HOST_ACC double reciprocalSqrt(double x) {
    CRIA_IF_TARGET(CRIA_IS_DEVICE, (return ::rsqrt(x);), (return 1 / std::sqrt(x);))
}

/// The cosine and the sine of pi * x, for x in [-1, 1], to about 2^-21 in float. A GPU's usual functions would take
/// local memory to reduce their argument.
CRIA_DETAIL_HOST_ACC void cosSinPi(float x, float& cosine, float& sine) {
    float const angle = static_cast<float>(M_PI) * x; // NOLINT(modernize-use-std-numbers): one more header to parse
    CRIA_IF_TARGET(CRIA_IS_DEVICE, (cosine = __cosf(angle); sine = __sinf(angle);), (::sincosf(angle, &sine, &cosine);))
}
CRIA_DETAIL_HOST_ACC void cosSinPi(double x, double& cosine, double& sine) {
    CRIA_IF_TARGET(CRIA_IS_DEVICE, (::sincospi(x, &sine, &cosine);), (::sincos(M_PI * x, &sine, &cosine);))
}

// Each of the following returns false where the target has no instruction for it.

/// PTX's min and max ignore a NaN and put -0 below +0. Nothing promises that of the host's or AMD's.
template <bool Greater, class T>
CRIA_DETAIL_HOST_ACC bool hardwareExtreme([[maybe_unused]] T a, [[maybe_unused]] T b, [[maybe_unused]] T& result) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (result = Greater ? ::fmax(a, b) : ::fmin(a, b);))
    return CRIA_IS_NVIDIA;
}

CRIA_DETAIL_HOST_ACC bool hardwareToHalf([[maybe_unused]] float value, [[maybe_unused]] std::uint16_t& bits) {
    CRIA_DISPATCH_TARGET(CRIA_IS_NVIDIA, (asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));), CRIA_IS_AMD,
                         (bits = bitCast<std::uint16_t>(static_cast<_Float16>(value));))
    return CRIA_IS_DEVICE;
}

CRIA_DETAIL_HOST_ACC bool hardwareToHalf([[maybe_unused]] double value, [[maybe_unused]] std::uint16_t& bits) {
    CRIA_IF_TARGET(CRIA_IS_NVIDIA, (asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));))
    return CRIA_IS_NVIDIA;
}

CRIA_DETAIL_HOST_ACC bool hardwareFromHalf([[maybe_unused]] std::uint16_t bits, [[maybe_unused]] float& value) {
    CRIA_DISPATCH_TARGET(CRIA_IS_NVIDIA, (asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));), CRIA_IS_AMD,
                         (value = bitCast<_Float16>(bits);))
    return CRIA_IS_DEVICE;
}

CRIA_DETAIL_HOST_ACC bool hardwareToBFloat16([[maybe_unused]] float value, [[maybe_unused]] std::uint16_t& bits) {
    CRIA_IF_TARGET(CRIA_PROVIDES_SM_80, (asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));))
    return CRIA_PROVIDES_SM_80;
}

CRIA_DETAIL_HOST_ACC bool hardwareAddHalf([[maybe_unused]] std::uint16_t& sum, [[maybe_unused]] std::uint16_t term) {
    CRIA_IF_TARGET(CRIA_PROVIDES_SM_53, (asm("add.rn.f16 %0, %0, %1;" : "+h"(sum) : "h"(term));))
    return CRIA_PROVIDES_SM_53;
}

/// For a CPU. The address may lie beyond the array.
CRIA_DETAIL_HOST_ACC void prefetchToWrite([[maybe_unused]] void const* pointer, [[maybe_unused]] unsigned bytesAhead) {
    CRIA_IF_TARGET(
        CRIA_IS_HOST,
        (__builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(pointer) + bytesAhead), 1);))
}

} // namespace cria::detail
