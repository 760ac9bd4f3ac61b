#pragma once

#include <cria/onAcc/detail/lanes.hpp>

// The scan and the reduction of all lanes of a Team. Every backend groups the operands alike, so floating results
// have the same bits on all of them.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::warps {

/// A row needs the whole warp, and tiles may diverge.
template <unsigned Width = 0>
using LadderRow = std::conditional_t<Width == 0, BuiltinWarp<Ladder, std::uint32_t, backend::KernelTarget>, NoBuiltin>;

/// What a lane makes of a rung that has nothing for it.
enum class Idle {
    skips,
    takesIdentity, ///< so that the move and the operation can be one instruction
    takesAnything, ///< likewise, where only the last lane of a whole warp matters
};

template <unsigned Width, unsigned Distance, Idle Idlers, class Op, class T, class Row = LadderRow<Width>>
CRIA_DETAIL_ACC T fromBelow([[maybe_unused]] Acc const& acc, T const& value) {
    if constexpr (Row::available) {
        auto const move = [](auto... words) CRIA_DETAIL_INLINED { return Row::template fromBelow<Distance>(words...); };
        if constexpr (Idlers == Idle::takesIdentity) return warps::moveWords(move, value, identityOf<Op, T>());
        else return warps::moveWords(move, value);
    } else if constexpr (Distance < Ladder::row) {
        return warps::shuffle<Shuffle::up, Width>(acc, value, Distance);
    } else {
        return Team<Width>::from(acc, value, (Team<Width>::lane(acc) & ~(Distance - 1)) - 1);
    }
}

template <Idle Idlers, unsigned Width = 0, unsigned Distance = 1, class T, class Op>
CRIA_DETAIL_ACC T climb([[maybe_unused]] Acc const& acc, T value, [[maybe_unused]] Op op) {
    if constexpr (Distance < Team<Width>::maxSize) {
        if (Distance < Team<Width>::size(acc)) {
            T const lower = warps::fromBelow<Width, Distance, Idlers, Op>(acc, value);
            if (Idlers != Idle::skips || Ladder::reaches(Team<Width>::lane(acc), Distance)) value = op(lower, value);
            return warps::climb<Idlers, Width, 2 * Distance>(acc, value, op);
        }
    }
    return value;
}

template <unsigned Width = 0, class T, class Op>
CRIA_DETAIL_ACC T scanWarp(Acc const& acc, T value, Op op) {
    constexpr bool fuses = LadderRow<Width>::available && Integer<T> && hasIdentity<Op, T>;
    return warps::climb<fuses ? Idle::takesIdentity : Idle::skips, Width>(acc, value, op);
}

template <unsigned Width = 0, class T, class Op>
CRIA_DETAIL_ACC T scanBelow(Acc const& acc, T value, T init, Op op) {
    T const before = warps::shuffle<Shuffle::up, Width>(acc, warps::scanWarp<Width>(acc, value, op), 1);
    return Team<Width>::lane(acc) != 0 ? static_cast<T>(op(init, before)) : init;
}

/// Groups double in width. Every lane of one holds its result, and if any of them exists the first does.
template <unsigned Width = 0, class T, class Op>
CRIA_DETAIL_ACC T reduceByShuffles(Acc const& acc, T value, Op op) {
    using Lanes = Team<Width>;
    CRIA_UNROLL()
    for (unsigned width = 1; width < Lanes::size(acc); width *= 2) {
        unsigned const sibling = (Lanes::lane(acc) ^ width) & ~(width - 1);
        T const theirs = Lanes::from(acc, value, sibling);
        bool const upper = !takesAnyOrder<Op, T> && (Lanes::lane(acc) & width) != 0;
        if (sibling < Lanes::laneCount(acc)) value = op(upper ? theirs : value, upper ? value : theirs);
    }
    return value;
}

/// The last lane of a scan has combined the same tree as reduceByShuffles, but only in a whole warp.
template <class T, class Op, class Row = LadderRow<>>
CRIA_DETAIL_ACC T reduceWarp(Acc const& acc, T value, Op op) {
    if constexpr (Row::available) {
        auto const fromLane = [](T const& held, unsigned lane) {
            return warps::moveWords([&](std::uint32_t word) CRIA_DETAIL_INLINED { return Row::fromLane(word, lane); },
                                    held);
        };
        // Asking afterwards leaves a whole warp one branch.
        constexpr Idle idlers = hasIdentity<Op, T> ? Idle::takesAnything : Idle::skips;
        T const total = fromLane(warps::climb<idlers>(acc, value, op), onAcc::warp::size(acc) - 1);
        LaneMask const lanes = backend::ballot(acc, allLanes(), true);
        if (lanes == wholeWarp(acc)) [[likely]]
            return total;
        if constexpr (Integer<T> && hasIdentity<Op, T>)
            return fromLane(warps::scanWarp(acc, value, op), lanes.count() - 1);
        else return warps::reduceByShuffles(acc, value, op);
    } else {
        return warps::reduceByShuffles(acc, value, op);
    }
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::warps
