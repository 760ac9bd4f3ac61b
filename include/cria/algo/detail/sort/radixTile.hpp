#pragma once

#include <cria/algo/detail/sort/digitChain.hpp>
#include <cria/algo/detail/sort/pairs.hpp>

// One pass of a radix sort over one tile. move(acc, from, to, first, count, digitOf, chain) puts the `count` pairs from
// `first` on where the chain says, and keeps the order of those with equal digits.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms {

/// Integers without an array stand for the keys' positions.
template <class Key, class Value>
CRIA_DETAIL_ACC Value valueAt(Pairs<Key, Value> pairs, std::size_t position) {
    if constexpr (Integer<Value>)
        if (pairs.values == nullptr) return static_cast<Value>(position);
    return pairs.values[position];
}

template <class Key, class Value, unsigned Rows>
struct RadixOnCore {
    static constexpr unsigned threads = 1, size = Rows;

    template <class DigitOf, class Starts>
    static CRIA_DETAIL_ACC void move(Acc const& acc, Pairs<Key, Value> from, Pairs<Key, Value> to, std::size_t first,
                                     unsigned count, DigitOf digitOf, Starts chain) {
        unsigned counts[radix]{};
        for (std::size_t i = first; i < first + count; ++i) ++counts[digitOf(from.keys[i])];
        for (unsigned digit = 0; digit < radix; ++digit) chain.publish(acc, digit, counts[digit]);
        std::size_t next[radix];
        for (unsigned digit = 0, start = 0; digit < radix; start += counts[digit++])
            next[digit] = chain.startOf(acc, digit, counts[digit], start);

        for (std::size_t i = first; i < first + count; ++i) {
            Key const key = from.keys[i];
            std::size_t const at = next[digitOf(key)]++;
            append(to.keys + at, key);
            if constexpr (Pairs<Key, Value>::hasValues) append(to.values + at, algorithms::valueAt(from, i));
        }
    }

private:
    /// A core's own prefetcher follows far fewer streams than there are digits.
    template <class T>
    static CRIA_DETAIL_ACC void append(T* end, T const& item) {
        *end = item;
        prefetchToWrite(end, Tuned<tuning::RadixSort, Pairs<Key, Value>>::bytesAhead);
    }
};

/// Teams of 16 lanes rank adjacent runs of keys, a row at a time. The tile is then sorted in shared memory, so that
/// each digit's keys leave it together.
template <class Key, class Value, unsigned Rows>
class RadixOnBlock {
    using Tuning = Tuned<tuning::RadixSort, Pairs<Key, Value>>;
    static constexpr unsigned rows = Rows, teamLanes = 16;

public:
    static constexpr unsigned threads = Tuning::threads, size = threads * rows;

    template <class DigitOf, class Starts>
    static CRIA_DETAIL_ACC void move(Acc const& acc, Pairs<Key, Value> from, Pairs<Key, Value> to, std::size_t first,
                                     unsigned count, DigitOf digitOf, Starts chain) {
        static_assert(threads >= radix && size <= 0xffff);
        Shared* const shared = onAcc::shared<Shared>(acc);
        unsigned const thread = acc.threadIndex();
        unsigned const own = thread / teamLanes * teamLanes * rows + thread % teamLanes;
        auto const isReal = [&](unsigned row) { return own + row * teamLanes < count; };

        Key const* const source = from.keys + first;
        Key keys[rows];
        unsigned places[rows];
        CRIA_UNROLL()
        for (unsigned row = 0; row < rows; ++row) keys[row] = isReal(row) ? (source + own)[row * teamLanes] : Key{};

        // What fills up the last tile has the last digit, and so stays behind the real keys.
        CRIA_UNROLL()
        for (unsigned row = 0; row < rows; ++row) places[row] = isReal(row) ? digitOf(keys[row]) : radix - 1;
        std::uint32_t* const cells = shared->cells[thread / teamLanes];
        auto const rank = [&](auto rankInTeam) CRIA_DETAIL_INLINED {
            CRIA_UNROLL()
            for (unsigned digit = 0; digit < radix; digit += teamLanes) cells[digit + thread % teamLanes] = 0;
            onAcc::sync(acc, scope::warp);
            CRIA_UNROLL()
            for (unsigned row = 0; row < rows; ++row) {
                unsigned const digit = places[row] & 0xffffU;
                places[row] = computedNow(rankInTeam(cells + digit) << 16 | digit);
            }
        };
        std::uint32_t later = 0;
        if constexpr (Tuning::servesInOrder)
            rank([&](std::uint32_t* cell) CRIA_DETAIL_INLINED { return rankAsServed(acc, cell, later); });
        if (!Tuning::servesInOrder || onAcc::warp::any(acc, (later & (bitOf(acc) - 0x1'0000U)) != 0))
            rank([&](std::uint32_t* cell) CRIA_DETAIL_INLINED { return rankByLane(acc, cell); });
        onAcc::sync(acc, scope::block);

        auto const [start, ofDigit] = placeTeams(acc, *shared, chain);
        onAcc::sync(acc, scope::block);
        CRIA_UNROLL()
        for (unsigned& place : places) place = computedNow(cells[place & 0xffffU] + (place >> 16));
        onAcc::sync(acc, scope::block);
        CRIA_UNROLL()
        for (unsigned row = 0; row < rows; ++row) shared->keys[places[row]] = keys[row];

        [[maybe_unused]] Room<Carried> carried[rows];
        if constexpr (hasValues) {
            CRIA_UNROLL()
            for (unsigned row = 0; row < rows; ++row)
                carried[row].value = isReal(row) ? pickUp(from, first, own + row * teamLanes) : zeroBytes<Carried>();
        }
        if (thread < radix) shared->shifts[thread] = chain.startOf(acc, thread, ofDigit, start) - start;
        onAcc::sync(acc, scope::block);

        [[maybe_unused]] std::uint32_t digits[ceilDiv(rows, 4U)]{}; // four to a register
        forEachPlace<threads, rows>(acc, count, [&](unsigned row, unsigned place) CRIA_DETAIL_INLINED {
            Key const key = shared->keys[place];
            unsigned const digit = digitOf(key);
            to.keys[shared->shifts[digit] + thread + row * threads] = key;
            if constexpr (hasValues) digits[row / 4] = computedNow(digits[row / 4] | digit << row % 4 * 8);
        });
        if constexpr (hasValues) {
            onAcc::sync(acc, scope::block);
            CRIA_UNROLL()
            for (unsigned row = 0; row < rows; ++row) shared->carried[places[row]].value = carried[row].value;
            onAcc::sync(acc, scope::block);
            forEachPlace<threads, rows>(acc, count, [&](unsigned row, unsigned place) CRIA_DETAIL_INLINED {
                Value& value =
                    to.values[shared->shifts[digits[row / 4] >> row % 4 * 8 & 0xffU] + thread + row * threads];
                if constexpr (carriesValues) value = shared->carried[place].value;
                else value = from.values[first + shared->carried[place].value];
            });
        }
    }

private:
    static constexpr bool hasValues = Pairs<Key, Value>::hasValues;
    /// A large value is fetched once its place is known, by its position in the tile.
    static constexpr bool carriesValues = sizeof(Value) <= Tuning::mostCarried;
    using Carried = std::conditional_t<carriesValues, Value, std::uint16_t>;

    struct Shared {
        union {
            /// For each team and digit. The gap puts two teams' equal digits in different banks.
            std::uint32_t cells[threads / teamLanes][radix + teamLanes];
            Key keys[size];
            Room<Carried> carried[size];
        };
        std::size_t shifts[radix]; ///< from a place in the sorted tile to one in the output
    };

    struct DigitInTile {
        unsigned start, count;
    };

    /// A cell's lower half counts its keys, and each lane also adds this to the upper half. A rank has 16 bits.
    static CRIA_DETAIL_ACC std::uint32_t bitOf(Acc const& acc) { return 0x1'0000U << acc.threadIndex() % teamLanes; }

    /// The cell's change tells which lanes of this row have the digit, in whatever order the hardware served them.
    static CRIA_DETAIL_ACC unsigned rankByLane(Acc const& acc, std::uint32_t* cell) {
        std::uint32_t const before = *cell;
        onAcc::sync(acc, scope::warp);
        onAcc::atomicAdd(acc, cell, bitOf(acc) + 1, scope::block);
        onAcc::sync(acc, scope::warp);
        return before + static_cast<unsigned>(countOnes((*cell - before) & (bitOf(acc) - 0x1'0000U)));
    }

    /// It saves a load, but is right only if no lower lane was served later. `later` gathers the lanes that were.
    static CRIA_DETAIL_ACC unsigned rankAsServed(Acc const& acc, std::uint32_t* cell, std::uint32_t& later) {
        std::uint32_t const before = onAcc::atomicAdd(acc, cell, bitOf(acc) + 1, scope::block);
        onAcc::sync(acc, scope::warp);
        later = computedNow(later | (*cell - before));
        onAcc::sync(acc, scope::warp);
        return before;
    }

    /// Turns each cell into the place of its first key in the sorted tile. A thread sees to the digit of its index.
    template <class Starts>
    static CRIA_DETAIL_ACC DigitInTile placeTeams(Acc const& acc, Shared& shared, Starts chain) {
        unsigned const digit = acc.threadIndex();
        unsigned count = 0;
        if (digit < radix) {
            CRIA_UNROLL(Tuning::teamsAtOnce)
            for (auto const& team : shared.cells) count += team[digit];
            chain.publish(acc, digit, count &= 0xffffU);
        }
        unsigned const start = algo::block::exclusiveScan(acc, count, 0);
        if (digit < radix) {
            unsigned next = start;
            CRIA_UNROLL(Tuning::teamsAtOnce)
            for (auto& team : shared.cells) {
                unsigned const own = team[digit] & 0xffffU;
                team[digit] = next;
                next += own;
            }
        }
        return {start, count};
    }

    static CRIA_DETAIL_ACC Carried pickUp([[maybe_unused]] Pairs<Key, Value> from, [[maybe_unused]] std::size_t first,
                                          unsigned at) {
        if constexpr (carriesValues) return algorithms::valueAt(from, first + at);
        else return static_cast<Carried>(at);
    }
};

template <class Key, class Value, unsigned Rows = Tuned<tuning::RadixSort, Pairs<Key, Value>>::rows>
using RadixTile = ForAgent<RadixOnBlock<Key, Value, Rows>, RadixOnCore<Key, Value, Rows>>;

template <class Key, class Value>
using ShortRadixTile = RadixTile<Key, Value, Tuned<tuning::RadixSort, Pairs<Key, Value>>::shortRows>;

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms
