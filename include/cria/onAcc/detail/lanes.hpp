#pragma once

#include <cria/onAcc/index.hpp>

// Building blocks for the warp operations, and for the atomics that combine lanes.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::warps {

/// A mask in as few bits as the backend allows, for loops.
using MaskWord = std::conditional_t<backend::maxWarpSize == 32, std::uint32_t, std::uint64_t>;

CRIA_DETAIL_ACC MaskWord wordOf(LaneMask lanes) { return static_cast<MaskWord>(lanes.bits()); }
CRIA_DETAIL_ACC unsigned firstOf(MaskWord lanes) { return static_cast<unsigned>(trailingZeros(lanes)); }
CRIA_DETAIL_ACC unsigned lastOf(MaskWord lanes) {
    return static_cast<unsigned>(8 * static_cast<int>(sizeof lanes) - 1 - leadingZeros(lanes));
}

/// The bytes of any value, in the 32-bit words that lanes exchange.
template <class T>
struct Words {
    static_assert(std::is_trivially_copyable_v<T>, "cria: lanes can exchange only trivially copyable types");
    static constexpr std::size_t count = (sizeof(T) + 3) / 4;

    std::uint32_t words[count]{};

    CRIA_DETAIL_ACC explicit Words(T const& value) {
        if constexpr (sizeof(T) <= 2) words[0] = bitCast<Bits<T>>(value);
        else __builtin_memcpy(words, &value, sizeof(T));
    }

    [[nodiscard]] CRIA_DETAIL_ACC T value() const {
        if constexpr (sizeof(T) <= 2) {
            return bitCast<T>(static_cast<Bits<T>>(words[0]));
        } else if constexpr (sizeof(T) % 4 == 0) {
            return bitCast<T>(*this);
        } else {
            Pack<unsigned char, sizeof(T)> bytes;
            __builtin_memcpy(&bytes, words, sizeof(T));
            return bitCast<T>(bytes);
        }
    }
};

/// `value`, with each of its words replaced by move(word, the same word of each of `others`).
template <class Move, class T, class... Others>
CRIA_DETAIL_ACC T moveWords(Move move, T const& value, Others const&... others) {
    Words<T> parts{value};
    CRIA_UNROLL()
    for (std::size_t i = 0; i < parts.count; ++i) parts.words[i] = move(parts.words[i], Words<T>{others}.words[i]...);
    return parts.value();
}

/// The result is arbitrary if `source` is not among `lanes`.
template <class T>
CRIA_DETAIL_ACC T shuffleValue(Acc const& acc, LaneMask lanes, T const& value, unsigned source) {
    return warps::moveWords(
        [&](std::uint32_t word) CRIA_DETAIL_INLINED { return backend::shuffle(acc, lanes, word, source); }, value);
}

/// The caller's `Width` adjacent lanes, or with 0 its whole warp.
template <unsigned Width>
struct Team {
    static constexpr unsigned maxSize = Width == 0 ? backend::maxWarpSize : Width;
    static constexpr bool isWarp = maxSize == backend::maxWarpSize;

    static CRIA_DETAIL_ACC unsigned size([[maybe_unused]] Acc const& acc) {
        if constexpr (isWarp) return onAcc::warp::size(acc);
        else return Width;
    }
    static CRIA_DETAIL_ACC unsigned lane(Acc const& acc) { return acc.threadIndex() & (size(acc) - 1); }
    static CRIA_DETAIL_ACC unsigned laneCount(Acc const& acc) { return lanesLeft(acc, size(acc)); }
    /// Within the warp.
    static CRIA_DETAIL_ACC unsigned first(Acc const& acc) { return isWarp ? 0 : onAcc::warp::lane(acc) & ~(Width - 1); }
    static CRIA_DETAIL_ACC LaneMask mask(Acc const& acc) {
        return isWarp ? allLanes() : LaneMask{static_cast<MaskWord>(wordOf(LaneMask::below(Width)) << first(acc))};
    }

    /// The result is arbitrary if the team has no such lane.
    template <class T>
    static CRIA_DETAIL_ACC T from(Acc const& acc, T const& value, unsigned source) {
        return warps::shuffleValue(acc, mask(acc), value, first(acc) + source);
    }
};

/// The lane to read from. It may lie outside the warp.
template <Shuffle Mode>
CRIA_DETAIL_ACC unsigned sourceLane(unsigned lane, unsigned n) {
    if (n >= backend::maxWarpSize) return backend::maxWarpSize;
    return Mode == Shuffle::index ? n : Mode == Shuffle::up ? lane - n : Mode == Shuffle::down ? lane + n : lane ^ n;
}

CRIA_DETAIL_ACC LaneMask existing(Acc const& acc, LaneMask lanes) {
    return lanes & LaneMask::below(onAcc::warp::laneCount(acc));
}

template <Shuffle Mode, class T>
CRIA_DETAIL_ACC T shuffle(Acc const& acc, T const& value, unsigned n, LaneMask lanes) {
    unsigned const lane = onAcc::warp::lane(acc);
    unsigned const source = sourceLane<Mode>(lane, n);
    return shuffleValue(acc, lanes, value, existing(acc, lanes).test(source) ? source : lane);
}

template <Shuffle Mode, unsigned Width = 0, class T,
          class Row = BuiltinWarp<ClampedShuffle, std::uint32_t, backend::KernelTarget>>
CRIA_DETAIL_ACC T shuffle(Acc const& acc, T const& value, unsigned n) {
    using Lanes = Team<Width>;
    unsigned const lanes = Lanes::laneCount(acc);
    if constexpr (Row::available) {
        return warps::moveWords(
            [&](std::uint32_t word) CRIA_DETAIL_INLINED {
                return Row::template apply<Mode, Lanes::maxSize>(Lanes::mask(acc), word, n, lanes - 1);
            },
            value);
    } else {
        unsigned const lane = Lanes::lane(acc);
        unsigned const source = sourceLane<Mode>(lane, n);
        return Lanes::from(acc, value, source < lanes ? source : lane);
    }
}

/// Those of `lanes` that hold the same bits as the caller.
template <class Word>
CRIA_DETAIL_ACC LaneMask matchWord(Acc const& acc, LaneMask lanes, Word word) {
    using Row = BuiltinWarp<Match, Word, backend::KernelTarget>;
    if constexpr (Row::available) {
        return Row::apply(lanes, word);
    } else {
        LaneMask peers;
        for (MaskWord left = wordOf(backend::ballot(acc, lanes, true)); left != 0;) {
            bool const same = shuffleValue(acc, lanes, word, firstOf(left)) == word;
            LaneMask const group = backend::ballot(acc, lanes, same);
            if (same) peers = group;
            left &= ~wordOf(group);
        }
        return peers;
    }
}

CRIA_DETAIL_ACC LaneMask wholeWarp(Acc const& acc) { return LaneMask::below(onAcc::warp::size(acc)); }

CRIA_DETAIL_ACC bool mayCombine(Acc const& acc, LaneMask lanes) {
    return !backend::combinesOnlyWholeWarps || lanes == wholeWarp(acc);
}

/// Returns use(lanes), for lanes that may combine. Where a mask that is known at compile time is cheaper, a whole warp
/// gets its own copy of `use`.
template <class Use>
CRIA_DETAIL_ACC auto withLanes(Acc const& acc, LaneMask lanes, Use use) {
    constexpr bool apart = Tuned<tuning::Lanes, void, backend::KernelTarget>::wholeWarpsApart;
    if (backend::combinesOnlyWholeWarps || (apart && lanes == wholeWarp(acc))) [[likely]]
        return use(wholeWarp(acc));
    return use(lanes);
}

template <class T>
struct Scanned {
    T upToOwn;
    T beforeOwn; ///< unless the lane is its group's first
    bool isFirst;

    /// `init`, followed by all that comes before the lane's own value.
    template <class Op>
    [[nodiscard]] CRIA_DETAIL_ACC T beforeOwnFrom(T init, Op op) const {
        return isFirst ? init : static_cast<T>(op(init, beforeOwn));
    }
};

/// A scan within each of the disjoint groups of `peers` that make up `lanes`. Runs of peers double in length: the
/// upper half of each takes the total of the lower half from its last lane (Sklansky, 1960).
template <class T, class Op>
CRIA_DETAIL_ACC Scanned<T> scanPeers(Acc const& acc, LaneMask lanes, MaskWord peers, T value, Op op) {
    MaskWord const earlier = peers & wordOf(onAcc::warp::lanesBelow(acc));
    auto const rank = static_cast<unsigned>(countOnes(earlier));
    Scanned<T> scanned{value, value, earlier == 0};
    for (unsigned half = 1;; half *= 2) {
        bool const isUpper = (rank & half) != 0;
        MaskWord const uppers = wordOf(backend::ballot(acc, lanes, isUpper));
        if (uppers == 0) return scanned;
        T const lower = shuffleValue(acc, lanes, scanned.upToOwn, lastOf(earlier & ~uppers));
        if (!isUpper) continue;
        scanned.upToOwn = op(lower, scanned.upToOwn);
        scanned.beforeOwn = (rank & (half - 1)) == 0 ? lower : static_cast<T>(op(lower, scanned.beforeOwn));
    }
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::warps
