#pragma once

#include <cria/algo/detail/agent.hpp>

// The digits that a radix sort goes through, least significant first.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms {

inline constexpr unsigned digitBits = Tuned<tuning::Digits>::bits, radix = 1U << digitBits;

template <class Key>
inline constexpr unsigned digitsIn = (8 * sizeof(Key) - 1) / digitBits + 1;

/// The bits from `begin` up to `end` of the unsigned rank that Rank gives a key.
template <class Rank>
struct Digits {
    struct OfPass {
        Rank rank;
        unsigned shift, mask;

        template <class Key>
        CRIA_DETAIL_ACC unsigned operator()(Key key) const {
            return static_cast<unsigned>(rank(key) >> shift) & mask;
        }
    };

    Rank rank;
    unsigned begin, end;

    [[nodiscard]] CRIA_DETAIL_HOST_ACC unsigned passes() const { return ceilDiv(end - begin, unsigned{digitBits}); }

    [[nodiscard]] CRIA_DETAIL_ACC OfPass ofPass(unsigned pass) const {
        unsigned const shift = begin + pass * digitBits;
        return {rank, shift, (1U << math::min(end - shift, unsigned{digitBits})) - 1};
    }

    /// The same order, for a sort that compares.
    template <class Key>
    CRIA_DETAIL_ACC bool operator()(Key a, Key b) const {
        auto const alone = [&](auto bits) { return bits >> begin << (8 * sizeof bits - (end - begin)); };
        return begin != end && alone(rank(a)) < alone(rank(b));
    }
};

template <class Order>
inline constexpr bool isDigits = false;
template <class Rank>
inline constexpr bool isDigits<Digits<Rank>> = true;

/// As Keyed, for one histogram of the digits of all passes. So few bins always fit in a block.
template <class Key, class Rank>
struct AllDigits {
    using Tuning = Tuned<tuning::Scatter, Key>;
    static constexpr std::size_t leastForEachBin = 0;
    static constexpr bool alwaysFits = true;
    static constexpr std::size_t bins = std::size_t{digitsIn<Key>} * radix;

    Stored<Key> keys;
    Digits<Rank> digits;

    template <class Visit>
    CRIA_DETAIL_ACC void forEach(Acc const& acc, Visit visit) const {
        unsigned const passes = digits.passes();
        // A block counts digits that no pass has as zeros, which costs less than a branch for each.
        constexpr bool countsAll = !backend::sharesWorkContiguously;
        auto const digitsOfPasses = packOf<digitsIn<Key>>([&, pass = 0U]() mutable {
            auto ofPass = digits.ofPass(math::min(pass, passes - 1));
            ofPass.mask = computedNow(pass++ < passes ? ofPass.mask : 0);
            return ofPass;
        });
        auto const visitDigits = [&](Key key) CRIA_DETAIL_INLINED {
            CRIA_UNROLL()
            for (unsigned pass = 0; pass < digitsIn<Key>; ++pass)
                if (countsAll || pass < passes) visit(pass * radix | digitsOfPasses[pass](key), 1U);
        };
        Agent::forEachItem<Tuning::run>(acc, visitDigits, keys);
    }
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms
