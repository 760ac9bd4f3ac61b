#pragma once

#include <cria/onAcc/sync.hpp>
#include <cria/onAcc/warp.hpp>

namespace cria::onAcc::inline CRIA_BACKEND_NAMESPACE::warp {

/// N adjacent lanes that act as a small warp: the members are the warp's functions, with lanes and masks counted from
/// the tile's first. All existing lanes of the tile make each call, and other tiles need not.
template <unsigned N>
class Tile {
    static_assert(N >= 1 && N <= 32 && (N & (N - 1)) == 0, "cria: a tile has 1, 2, 4, 8, 16 or 32 lanes");
    using Team = detail::warps::Team<N>;
    using Shuffle = detail::tables::Shuffle;
    using AtCall = detail::runtime::AtCall;

public:
    CRIA_DETAIL_ACC explicit Tile(Acc const& acc) : acc_{acc} {}

    static CRIA_FN_HOST_ACC constexpr unsigned size() { return N; }
    /// The caller's rank in the tile.
    [[nodiscard]] CRIA_DETAIL_ACC unsigned lane() const { return Team::lane(acc_); }
    /// The tile's rank in its block.
    [[nodiscard]] CRIA_DETAIL_ACC unsigned index() const { return acc_.threadIndex() / N; }
    /// The tiles in the block.
    [[nodiscard]] CRIA_DETAIL_ACC unsigned count() const { return (acc_.threadsPerBlock() + N - 1) / N; }
    /// The lanes that exist: fewer than N in a block's last, partial tile.
    [[nodiscard]] CRIA_DETAIL_ACC unsigned laneCount() const { return Team::laneCount(acc_); }
    [[nodiscard]] CRIA_DETAIL_ACC LaneMask lanesBelow() const { return LaneMask::below(lane()); }

    /// A barrier, and the only member that orders memory.
    CRIA_DETAIL_ACC void sync(AtCall /*call*/ = {}) const {
        detail::barriers::WholeRow<scope::Warp>::sync(acc_, Team::mask(acc_));
    }

    // NOLINTBEGIN(modernize-use-nodiscard): a lane may have to take part, and not need the result
    CRIA_DETAIL_ACC LaneMask ballot(bool predicate, AtCall /*call*/ = {}) const { return own(vote(predicate)); }
    CRIA_DETAIL_ACC bool any(bool predicate, AtCall /*call*/ = {}) const { return static_cast<bool>(vote(predicate)); }
    CRIA_DETAIL_ACC bool all(bool predicate, AtCall /*call*/ = {}) const { return !vote(!predicate); }
    template <class T>
    CRIA_DETAIL_ACC LaneMask match(T value) const {
        return own(warp::match(acc_, value, Team::mask(acc_)));
    }

    template <class T>
    CRIA_DETAIL_ACC T shfl(T value, unsigned source, AtCall /*call*/ = {}) const {
        return detail::warps::shuffle<Shuffle::index, N>(acc_, value, source);
    }
    template <class T>
    CRIA_DETAIL_ACC T shflUp(T value, unsigned distance, AtCall /*call*/ = {}) const {
        return detail::warps::shuffle<Shuffle::up, N>(acc_, value, distance);
    }
    template <class T>
    CRIA_DETAIL_ACC T shflDown(T value, unsigned distance, AtCall /*call*/ = {}) const {
        return detail::warps::shuffle<Shuffle::down, N>(acc_, value, distance);
    }
    template <class T>
    CRIA_DETAIL_ACC T shflXor(T value, unsigned bits, AtCall /*call*/ = {}) const {
        return detail::warps::shuffle<Shuffle::butterfly, N>(acc_, value, bits);
    }

    template <class T, class Op = operation::Add>
    CRIA_DETAIL_ACC T inclusiveScan(T value, Op op = {}, AtCall /*call*/ = {}) const {
        detail::warps::regroup<Op>();
        return detail::warps::scanWarp<N>(acc_, value, op);
    }
    template <class T, class Op = operation::Add>
    CRIA_DETAIL_ACC T exclusiveScan(T value, std::type_identity_t<T> init, Op op = {}, AtCall /*call*/ = {}) const {
        detail::warps::regroup<Op>();
        return detail::warps::scanBelow<N>(acc_, value, init, op);
    }
    template <class T, class Op = operation::Add>
    CRIA_DETAIL_ACC T reduce(T value, Op op = {}, AtCall /*call*/ = {}) const {
        detail::warps::regroup<Op>();
        // The builtin takes a turn for each mask.
        if constexpr (Team::isWarp) return warp::reduce(acc_, value, op);
        else return detail::warps::reduceByShuffles<N>(acc_, value, op);
    }
    // NOLINTEND(modernize-use-nodiscard)

private:
    [[nodiscard]] CRIA_DETAIL_ACC LaneMask vote(bool predicate) const {
        return detail::backend::ballot(acc_, Team::mask(acc_), predicate) & Team::mask(acc_);
    }
    [[nodiscard]] CRIA_DETAIL_ACC LaneMask own(LaneMask lanes) const {
        return LaneMask{detail::warps::wordOf(lanes) >> Team::first(acc_)};
    }

    Acc acc_;
};

/// The caller's tile of N lanes.
template <unsigned N>
CRIA_DETAIL_ACC Tile<N> tile(Acc const& acc) {
    return Tile<N>{acc};
}

} // namespace cria::onAcc::inline CRIA_BACKEND_NAMESPACE::warp
