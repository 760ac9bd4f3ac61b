#pragma once

#include <cria/backend/cuda/ptxQualifiers.hpp>

// How a row of the table becomes an instruction.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend {

/// PTX spells sequential consistency as fence.sc, followed by an acquire for anything that reads.
template <class Op, class Order>
using PtxSemantics =
    std::conditional_t<isSeqCst<Order>,
                       std::conditional_t<std::is_same_v<Op, operation::Store>, order::Relaxed, order::Acquire>, Order>;

/// PTX has no register of 8 bits.
template <class T>
using PtxRegister = std::conditional_t<sizeof(T) == 1, std::uint16_t, Bits<T>>;

/// Another block's shared memory is reached by its generic address.
template <Memory Where>
CRIA_DETAIL_ACC std::uint64_t ptxAddress(void const* cell) {
    if constexpr (Where == Memory::shared) return __cvta_generic_to_shared(cell);
    else if constexpr (Where == Memory::cluster) return reinterpret_cast<std::uint64_t>(cell);
    else return __cvta_generic_to_global(cell);
}

/// `Row::emit<Semantics>(at, old, a, b)` is the instruction itself, on registers.
template <class Op, class Scope, Memory Where, class Row>
struct PtxAtomic : Builtin { // NOLINT(bugprone-crtp-constructor-accessibility): no object is ever made
    template <class Order, class T>
    static CRIA_DETAIL_ACC T apply(Acc const& acc, T* cell, T a = {}, T b = {}) {
        if constexpr (isSeqCst<Order>) fence<Scope, Order>(acc);
        PtxRegister<T> old{};
        Row::template emit<PtxSemantics<Op, Order>, PtxRegister<T>>(ptxAddress<Where>(cell), old, bitCast<Bits<T>>(a),
                                                                    bitCast<Bits<T>>(b));
        return bitCast<T>(static_cast<Bits<T>>(old));
    }
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend

// The forms of an instruction's operands. `r` is the constraint of its registers.
// An `atom` whose result is unused becomes RED when the PTX is assembled, as CUDA's own calls do.
// clang-format off
#define CRIA_DETAIL_PTX_update(r, text) CRIA_DETAIL_PTX_ATOM(3, "atom", text " %0, [%1], %2;" : "=" r(old) : "l"(at), r(a))
#define CRIA_DETAIL_PTX_swap(r, text) CRIA_DETAIL_PTX_ATOM(4, "atom", text " %0, [%1], %2, %3;" : "=" r(old) : "l"(at), r(a), r(b))
#define CRIA_DETAIL_PTX_load(r, text) CRIA_DETAIL_PTX_ACCESS(2, "ld", text " %0, [%1];" : "=" r(old) : "l"(at))
#define CRIA_DETAIL_PTX_store(r, text) CRIA_DETAIL_PTX_ACCESS(2, "st", text " [%0], %1;" : : "l"(at), r(a))

#define CRIA_DETAIL_PTX_vector2(r, text) \
    CRIA_DETAIL_PTX_ATOM(3, "{ .reg .b32 a, b; mov.b64 {a, b}, %2; atom", \
        text " {a, b}, [%1], {a, b}; mov.b64 %0, {a, b}; }" : "=" r(old) : "l"(at), r(a))
#define CRIA_DETAIL_PTX_vector4(r, text) \
    CRIA_DETAIL_PTX_ATOM(5, "{ .reg .b32 a, b, c, d; mov.b64 {a, b}, %3; mov.b64 {c, d}, %4; atom", \
        text " {a, b, c, d}, [%2], {a, b, c, d}; mov.b64 %0, {a, b}; mov.b64 %1, {c, d}; }" \
        : "=" r(old.low), "=" r(old.high) : "l"(at), r(a.low), r(a.high))

#define CRIA_DETAIL_PTX_update128(r, text) \
    CRIA_DETAIL_PTX_ATOM(5, "{ .reg .b128 v; mov.b128 v, {%3, %4}; atom", text " v, [%2], v; mov.b128 {%0, %1}, v; }" \
        : "=" r(old.low), "=" r(old.high) : "l"(at), r(a.low), r(a.high))
#define CRIA_DETAIL_PTX_swap128(r, text) \
    CRIA_DETAIL_PTX_ATOM(7, "{ .reg .b128 c, v; mov.b128 c, {%3, %4}; mov.b128 v, {%5, %6}; atom", \
        text " v, [%2], c, v; mov.b128 {%0, %1}, v; }" \
        : "=" r(old.low), "=" r(old.high) : "l"(at), r(a.low), r(a.high), r(b.low), r(b.high))
#define CRIA_DETAIL_PTX_load128(r, text) \
    CRIA_DETAIL_PTX_ACCESS(3, "{ .reg .b128 v; ld", text " v, [%2]; mov.b128 {%0, %1}, v; }" \
        : "=" r(old.low), "=" r(old.high) : "l"(at))
#define CRIA_DETAIL_PTX_store128(r, text) \
    CRIA_DETAIL_PTX_ACCESS(3, "{ .reg .b128 v; mov.b128 v, {%1, %2}; st", text " [%0], v; }" \
        : : "l"(at), r(a.low), r(a.high))
// clang-format on
