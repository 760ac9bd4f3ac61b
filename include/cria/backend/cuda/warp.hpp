#pragma once

#include <cria/backend/cuda/primitives.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend {

/// Every collective takes its mask from here. ptxas may assume that all running lanes hold the same mask if it came
/// from a vote, and then synchronises on one lane's copy. That is false once two groups that voted apart have merged.
/// Adding the caller's own bit changes no valid mask, but ends the assumption. A full mask stays a constant.
CRIA_DETAIL_ACC unsigned memberMask(LaneMask lanes) {
    unsigned own = 0;
    asm("mov.u32 %0, %%lanemask_eq;" : "=r"(own));
    return static_cast<unsigned>(lanes.bits()) | own;
}

/// The lanes that happen to be here together.
CRIA_DETAIL_ACC LaneMask activeLanes(Acc const& /*acc*/) { return LaneMask{__activemask()}; }

CRIA_DETAIL_ACC LaneMask ballot(Acc const& /*acc*/, LaneMask lanes, bool vote) {
    return LaneMask{__ballot_sync(memberMask(lanes), vote ? 1 : 0)};
}

/// The result is arbitrary if `source` is not among `lanes`.
CRIA_DETAIL_ACC std::uint32_t shuffle(Acc const& /*acc*/, LaneMask lanes, std::uint32_t word, unsigned source) {
    return __shfl_sync(memberMask(lanes), word, static_cast<int>(source));
}

/// The running lanes whose word equals that of the lane `source`, modulo 32. An absent lane's is arbitrary.
/// With no branch between its steps no other lanes can join, so this alone does without memberMask and its cost.
CRIA_DETAIL_ACC LaneMask lanesLike(Acc const& /*acc*/, std::uint32_t word, unsigned source) {
    unsigned const lanes = __activemask();
    return LaneMask{__ballot_sync(lanes, __shfl_sync(lanes, word, static_cast<int>(source)) == word ? 1 : 0)};
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables {

// shfl gives a lane its own value if the source lies past a clamp, so a partial warp costs no further instruction.
template <class Target>
struct BuiltinWarp<ClampedShuffle, std::uint32_t, Target> : Builtin {
    template <Shuffle Mode, unsigned Width>
    static CRIA_DETAIL_ACC std::uint32_t apply(LaneMask lanes, std::uint32_t word, unsigned n, unsigned lastLane) {
        constexpr unsigned segments = (32 - Width) << 8;
        unsigned const mask = Width == 32 ? ~0U : backend::memberMask(lanes);
        std::uint32_t result = 0;
#define CRIA_DETAIL_ROW(mode, text, clamp)                        \
    if constexpr (Mode == Shuffle::mode)                          \
        asm volatile("shfl.sync." text ".b32 %0, %1, %2, %3, %4;" \
                     : "=r"(result)                               \
                     : "r"(word), "r"(n), "r"(segments | (clamp)), "r"(mask));
        CRIA_DETAIL_ROW(index, "idx", lastLane)
        CRIA_DETAIL_ROW(up, "up", 0)
        CRIA_DETAIL_ROW(down, "down", lastLane)
        CRIA_DETAIL_ROW(butterfly, "bfly", lastLane)
#undef CRIA_DETAIL_ROW
        return n < Width ? result : word;
    }
};

template <class T, class Target>
struct BuiltinWarp<Match, T, Target, When<isWord<T> && Target::provides(target::sm70)>> : Builtin {
    static CRIA_DETAIL_ACC LaneMask apply(LaneMask lanes, T word) {
        unsigned peers = 0;
        if constexpr (sizeof(T) == 4)
            asm volatile("match.any.sync.b32 %0, %1, %2;" : "=r"(peers) : "r"(word), "r"(backend::memberMask(lanes)));
        else asm volatile("match.any.sync.b64 %0, %1, %2;" : "=r"(peers) : "l"(word), "r"(backend::memberMask(lanes)));
        return LaneMask{peers};
    }
};

// redux takes 32-bit integers.
template <class Op, class T, class Target>
struct BuiltinWarp<Op, T, Target,
                   When<isOneOf<T, std::int32_t, std::uint32_t> && Target::provides(target::sm80) &&
                        (std::is_same_v<Op, operation::Add> || isExtreme<Op> || isBitwise<Op>)>> : Builtin {
    static CRIA_DETAIL_ACC T apply(LaneMask lanes, T value) {
        T result = 0;
#define CRIA_DETAIL_ROW(Operation, condition, text)                        \
    if constexpr (std::is_same_v<Op, operation::Operation> && (condition)) \
        asm volatile("redux.sync." text " %0, %1, %2;" : "=r"(result) : "r"(value), "r"(backend::memberMask(lanes)));
        CRIA_DETAIL_ROW(Add, true, "add.u32")
        CRIA_DETAIL_ROW(Min, std::is_signed_v<T>, "min.s32")
        CRIA_DETAIL_ROW(Min, std::is_unsigned_v<T>, "min.u32")
        CRIA_DETAIL_ROW(Max, std::is_signed_v<T>, "max.s32")
        CRIA_DETAIL_ROW(Max, std::is_unsigned_v<T>, "max.u32")
        CRIA_DETAIL_ROW(And, true, "and.b32")
        CRIA_DETAIL_ROW(Or, true, "or.b32")
        CRIA_DETAIL_ROW(Xor, true, "xor.b32")
#undef CRIA_DETAIL_ROW
        return result;
    }
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables
