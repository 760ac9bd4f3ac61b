#pragma once

#include <cria/backend/backend.hpp>
#include <cria/core/math.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms {

/// How a reduction groups its items. The manual states it and users' bits depend on it, so it is no tuning.
struct Grouping {
    /// In any order, a tile's items are rows of this many. Each column is combined in order, and then the columns in
    /// pairs.
    static constexpr unsigned columns = 256;

    /// Short tiles where long ones would leave much of a GPU idle.
    static constexpr unsigned tileFor(std::size_t size) {
        return size > std::size_t{1} << 14 && size <= std::size_t{1} << 23 ? 8 * columns : 64 * columns;
    }

    /// In order, a tile is a run of adjacent items for each of a GPU's threads. Each run is combined in order, and then
    /// the whole runs in pairs. A run has at most 32 items, and is an odd multiple of 16 bytes if it can be.
    template <class T>
    struct InOrder {
        static constexpr unsigned threads = sizeof(T) <= 16 ? 256 : sizeof(T) <= 336 ? 128 : sizeof(T) <= 720 ? 64 : 32;
        static constexpr unsigned bytesPerThread = 16 * (sizeof(T) == 1    ? 1
                                                         : sizeof(T) < 4   ? 3
                                                         : sizeof(T) <= 16 ? 7
                                                                           : 21);
    };

    /// The items that so many segments count as when the work is cut into tiles. In sixteens, so that tiles stay
    /// aligned.
    static CRIA_DETAIL_HOST_ACC std::size_t stepsFor(std::size_t segments) { return segments / 64 * 16; }

    /// Combines neighbours until one is left of `count`, a power of two. at(i) is a reference.
    template <class At, class Op>
    static CRIA_DETAIL_ACC auto inPairs(unsigned count, At at, Op op) {
        for (; count > 1; count /= 2)
            for (std::size_t i = 0; i < count / 2; ++i) at(i) = op(at(2 * i), at(2 * i + 1));
        return at(0);
    }

    /// The same pairs where only those from `first` to `last` exist. It touches no others.
    template <class At, class Op>
    static CRIA_DETAIL_ACC auto inPairs(unsigned first, unsigned last, At at, Op op) {
        for (unsigned apart = 1; apart <= (first ^ last); apart *= 2) {
            for (unsigned right = ((first + apart) & ~(apart - 1)) | apart; right <= last; right += 2 * apart) {
                auto& left = at(math::max(right - apart, first));
                left = static_cast<std::remove_reference_t<decltype(left)>>(op(left, at(right)));
            }
        }
        return at(first);
    }
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms
