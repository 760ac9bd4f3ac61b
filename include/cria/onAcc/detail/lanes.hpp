#pragma once

#include <cria/onAcc/index.hpp>

// Building blocks for the warp operations, and for the atomics that combine lanes.
namespace cria::detail {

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

/// The result is arbitrary if `source` is not among `lanes`.
template <class T>
CRIA_DETAIL_ACC T shuffleValue(Acc const& acc, LaneMask lanes, T const& value, unsigned source) {
    Words<T> parts{value};
    CRIA_UNROLL()
    for (std::uint32_t& word : parts.words) word = backend::shuffle(acc, lanes, word, source);
    return parts.value();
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

/// What tells addresses apart. Shared memory is small, and matching 32 bits is quicker.
template <Memory Where>
CRIA_DETAIL_ACC auto addressKey(void const* address) {
    return static_cast<std::conditional_t<Where == Memory::shared, std::uint32_t, std::uint64_t>>(
        reinterpret_cast<std::uintptr_t>(address));
}

/// An inclusive scan within each of the disjoint groups of `peers` that make up `lanes`, by pointer jumping.
template <class T, class Op>
CRIA_DETAIL_ACC T scanPeers(Acc const& acc, LaneMask lanes, LaneMask peers, T value, Op op) {
    constexpr unsigned none = ~0U;
    unsigned previous = lastOf(wordOf(peers & onAcc::warp::lanesBelow(acc)));
    while (backend::ballot(acc, lanes, previous != none)) {
        T const theirs = shuffleValue(acc, lanes, value, previous);
        unsigned const further = backend::shuffle(acc, lanes, previous, previous);
        if (previous != none) {
            value = op(theirs, value);
            previous = further;
        }
    }
    return value;
}

/// A cheap guess, the same for all `lanes`, at whether combining them pays: each looks at its neighbours' addresses.
/// In global memory any meeting counts. Shared memory is so fast that most lanes have to meet.
template <class R>
CRIA_DETAIL_ACC bool isCrowded(Acc const& acc, LaneMask lanes, void const* address) {
    auto const low = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(address));
    auto const meets = [&](unsigned distance) {
        return backend::shuffle(acc, lanes, low, (onAcc::warp::lane(acc) + distance) & (onAcc::warp::size(acc) - 1)) ==
               low;
    };
    bool const first = meets(1);
    if constexpr (R::where == Memory::shared)
        return countOnes(wordOf(backend::ballot(acc, lanes, first))) >=
               Tuned<tuning::Combining, typename R::T, typename R::TargetType>::crowdInShared;
    else return static_cast<bool>(backend::ballot(acc, lanes, meets(2) || first));
}

} // namespace cria::detail
