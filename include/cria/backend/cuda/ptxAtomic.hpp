#pragma once

#include <cria/backend/cuda/ptxQualifiers.hpp>

namespace cria::detail::backend {

/// The instructions themselves, on registers. The table says which target has which.
/// An `atom` whose result is unused becomes RED when the PTX is assembled, as CUDA's own calls do.
template <class Op, class T, class Scope, Memory Where, class Semantics>
CRIA_DETAIL_ACC Bits<T> ptxAtom([[maybe_unused]] std::uint64_t at, [[maybe_unused]] Bits<T> value) {
    using namespace operation;
    Bits<T> old{};
#define CRIA_DETAIL_ROW(Operation, Type, registers, text)                                                           \
    if constexpr (std::is_same_v<Op, Operation> && std::is_same_v<T, Type>) {                                       \
        CRIA_DETAIL_PTX_ATOM(3, "atom", "." text " %0, [%1], %2;" : "=" registers(old) : "l"(at), registers(value)) \
    }
    using Half2 = Pack<Half, 2>;
    using BFloat2 = Pack<BFloat16, 2>;
    // clang-format off
    CRIA_DETAIL_ROW(Add,  std::uint32_t, "r", "add.u32")
    CRIA_DETAIL_ROW(Add,  std::uint64_t, "l", "add.u64")
    CRIA_DETAIL_ROW(Add,  float,         "r", "add.f32")
    CRIA_DETAIL_ROW(Add,  double,        "l", "add.f64")
    CRIA_DETAIL_ROW(Add,  Half,          "h", "add.noftz.f16")
    CRIA_DETAIL_ROW(Add,  BFloat16,      "h", "add.noftz.bf16")
    CRIA_DETAIL_ROW(Add,  Half2,         "r", "add.noftz.f16x2")
    CRIA_DETAIL_ROW(Add,  BFloat2,       "r", "add.noftz.bf16x2")
    CRIA_DETAIL_ROW(Min,  std::int32_t,  "r", "min.s32")
    CRIA_DETAIL_ROW(Min,  std::uint32_t, "r", "min.u32")
    CRIA_DETAIL_ROW(Min,  std::int64_t,  "l", "min.s64")
    CRIA_DETAIL_ROW(Min,  std::uint64_t, "l", "min.u64")
    CRIA_DETAIL_ROW(Max,  std::int32_t,  "r", "max.s32")
    CRIA_DETAIL_ROW(Max,  std::uint32_t, "r", "max.u32")
    CRIA_DETAIL_ROW(Max,  std::int64_t,  "l", "max.s64")
    CRIA_DETAIL_ROW(Max,  std::uint64_t, "l", "max.u64")
    CRIA_DETAIL_ROW(And,  std::uint32_t, "r", "and.b32")
    CRIA_DETAIL_ROW(And,  std::uint64_t, "l", "and.b64")
    CRIA_DETAIL_ROW(Or,   std::uint32_t, "r", "or.b32")
    CRIA_DETAIL_ROW(Or,   std::uint64_t, "l", "or.b64")
    CRIA_DETAIL_ROW(Xor,  std::uint32_t, "r", "xor.b32")
    CRIA_DETAIL_ROW(Xor,  std::uint64_t, "l", "xor.b64")
    CRIA_DETAIL_ROW(Exch, std::uint32_t, "r", "exch.b32")
    CRIA_DETAIL_ROW(Exch, std::uint64_t, "l", "exch.b64")
    CRIA_DETAIL_ROW(Inc,  std::uint32_t, "r", "inc.u32")
    CRIA_DETAIL_ROW(Dec,  std::uint32_t, "r", "dec.u32")
#undef CRIA_DETAIL_ROW
#define CRIA_DETAIL_ROW(Element, text) \
    if constexpr (std::is_same_v<T, Pack<Element, 8 / sizeof(Element)>>) { \
        CRIA_DETAIL_PTX_ATOM(3, "{ .reg .b32 a, b; mov.b64 {a, b}, %2; atom", \
            ".add" text " {a, b}, [%1], {a, b}; mov.b64 %0, {a, b}; }" : "=l"(old) : "l"(at), "l"(value)) \
    }
    CRIA_DETAIL_ROW(float,    ".v2.f32")
    CRIA_DETAIL_ROW(Half,     ".noftz.v2.f16x2")
    CRIA_DETAIL_ROW(BFloat16, ".noftz.v2.bf16x2")
#undef CRIA_DETAIL_ROW
#define CRIA_DETAIL_ROW(Element, text) \
    if constexpr (std::is_same_v<T, Pack<Element, 16 / sizeof(Element)>>) { \
        CRIA_DETAIL_PTX_ATOM(5, "{ .reg .b32 a, b, c, d; mov.b64 {a, b}, %3; mov.b64 {c, d}, %4; atom", \
            ".add" text " {a, b, c, d}, [%2], {a, b, c, d}; mov.b64 %0, {a, b}; mov.b64 %1, {c, d}; }" \
            : "=l"(old.low), "=l"(old.high) : "l"(at), "l"(value.low), "l"(value.high)) \
    }
    CRIA_DETAIL_ROW(float,    ".v4.f32")
    CRIA_DETAIL_ROW(Half,     ".noftz.v4.f16x2")
    CRIA_DETAIL_ROW(BFloat16, ".noftz.v4.bf16x2")
#undef CRIA_DETAIL_ROW
    if constexpr (std::is_same_v<T, Bits128>) {
        CRIA_DETAIL_PTX_ATOM(5, "{ .reg .b128 v; mov.b128 v, {%3, %4}; atom", ".exch.b128 v, [%2], v; mov.b128 {%0, %1}, v; }"
            : "=l"(old.low), "=l"(old.high) : "l"(at), "l"(value.low), "l"(value.high))
    }
    // clang-format on
    return old;
}

// clang-format off
template <class T, class Scope, Memory Where, class Semantics>
CRIA_DETAIL_ACC T ptxCas([[maybe_unused]] std::uint64_t at, [[maybe_unused]] T compare, [[maybe_unused]] T value) {
    T old{};
    if constexpr (sizeof(T) == 4) {
        CRIA_DETAIL_PTX_ATOM(4, "atom", ".cas.b32 %0, [%1], %2, %3;" : "=r"(old) : "l"(at), "r"(compare), "r"(value))
    } else if constexpr (sizeof(T) == 8) {
        CRIA_DETAIL_PTX_ATOM(4, "atom", ".cas.b64 %0, [%1], %2, %3;" : "=l"(old) : "l"(at), "l"(compare), "l"(value))
    } else {
        CRIA_DETAIL_PTX_ATOM(7, "{ .reg .b128 c, v; mov.b128 c, {%3, %4}; mov.b128 v, {%5, %6}; atom",
            ".cas.b128 v, [%2], c, v; mov.b128 {%0, %1}, v; }" : "=l"(old.low), "=l"(old.high)
            : "l"(at), "l"(compare.low), "l"(compare.high), "l"(value.low), "l"(value.high))
    }
    return old;
}

template <class T, class Scope, Memory Where, class Semantics>
CRIA_DETAIL_ACC T ptxLoad([[maybe_unused]] std::uint64_t at) {
    std::conditional_t<sizeof(T) == 1, std::uint16_t, T> value{};
    if constexpr (sizeof(T) == 1) { CRIA_DETAIL_PTX_ACCESS(2, "ld", ".u8 %0, [%1];" : "=h"(value) : "l"(at)) }
    if constexpr (sizeof(T) == 2) { CRIA_DETAIL_PTX_ACCESS(2, "ld", ".u16 %0, [%1];" : "=h"(value) : "l"(at)) }
    if constexpr (sizeof(T) == 4) { CRIA_DETAIL_PTX_ACCESS(2, "ld", ".u32 %0, [%1];" : "=r"(value) : "l"(at)) }
    if constexpr (sizeof(T) == 8) { CRIA_DETAIL_PTX_ACCESS(2, "ld", ".u64 %0, [%1];" : "=l"(value) : "l"(at)) }
    if constexpr (sizeof(T) == 16) {
        CRIA_DETAIL_PTX_ACCESS(3, "{ .reg .b128 v; ld", ".b128 v, [%2]; mov.b128 {%0, %1}, v; }"
            : "=l"(value.low), "=l"(value.high) : "l"(at))
    }
    return static_cast<T>(value);
}

template <class T, class Scope, Memory Where, class Semantics>
CRIA_DETAIL_ACC void ptxStore([[maybe_unused]] std::uint64_t at, [[maybe_unused]] T value) {
    if constexpr (sizeof(T) == 1) { CRIA_DETAIL_PTX_ACCESS(2, "st", ".u8 [%0], %1;" : : "l"(at), "h"(std::uint16_t{value})) }
    if constexpr (sizeof(T) == 2) { CRIA_DETAIL_PTX_ACCESS(2, "st", ".u16 [%0], %1;" : : "l"(at), "h"(value)) }
    if constexpr (sizeof(T) == 4) { CRIA_DETAIL_PTX_ACCESS(2, "st", ".u32 [%0], %1;" : : "l"(at), "r"(value)) }
    if constexpr (sizeof(T) == 8) { CRIA_DETAIL_PTX_ACCESS(2, "st", ".u64 [%0], %1;" : : "l"(at), "l"(value)) }
    if constexpr (sizeof(T) == 16) {
        CRIA_DETAIL_PTX_ACCESS(3, "{ .reg .b128 v; mov.b128 v, {%1, %2}; st", ".b128 [%0], v; }"
            : : "l"(at), "l"(value.low), "l"(value.high))
    }
}
// clang-format on

template <class Op, class Scope, Memory Where>
struct PtxAtomic : Builtin {
    template <class Order, class T, class... Operands>
    static CRIA_DETAIL_ACC auto apply(Acc const& acc, T* cell, Operands... operands) {
        // PTX spells sequential consistency as fence.sc, followed by an acquire for anything that reads.
        constexpr bool stores = std::is_same_v<Op, operation::Store>;
        using Semantics =
            std::conditional_t<isSeqCst<Order>, std::conditional_t<stores, order::Relaxed, order::Acquire>, Order>;
        if constexpr (isSeqCst<Order>) fence<Scope, Order>(acc);

        std::uint64_t const at =
            Where == Memory::shared ? __cvta_generic_to_shared(cell) : __cvta_generic_to_global(cell);
        if constexpr (stores) return ptxStore<T, Scope, Where, Semantics>(at, operands...);
        else if constexpr (std::is_same_v<Op, operation::Load>) return ptxLoad<T, Scope, Where, Semantics>(at);
        else if constexpr (std::is_same_v<Op, operation::Cas>)
            return ptxCas<T, Scope, Where, Semantics>(at, operands...);
        else return bitCast<T>(ptxAtom<Op, T, Scope, Where, Semantics>(at, bitCast<Bits<T>>(operands)...));
    }
};

} // namespace cria::detail::backend
