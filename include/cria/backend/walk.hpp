#pragma once

#include <cria/backend/backend.hpp>
#include <cria/backend/box.hpp>

// The ways for worker `id` of `workers` to walk its share of the indices below `n`. None can overflow.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::loops {

template <class Count>
struct Share {
    Count id, workers;
};

/// id, id + workers, ...: neighbours touch neighbouring memory at the same time.
template <class Index>
class StridedWalk {
public:
    template <class Count>
    CRIA_DETAIL_HOST_ACC StridedWalk(Share<Count> share, Index n)
        : index_{static_cast<Index>(share.id)}, step_{static_cast<Index>(share.workers)},
          limit_{wide                ? n
                 : share.workers < n ? static_cast<Index>(n - share.workers)
                                     : Index{0}},
          more_{share.id < n} {}

    [[nodiscard]] CRIA_DETAIL_HOST_ACC bool more() const { return wide ? index_ < limit_ : more_; }
    [[nodiscard]] CRIA_DETAIL_HOST_ACC Index index() const { return index_; }

    CRIA_DETAIL_HOST_ACC void advance() {
        more_ = index_ < limit_;
        index_ += step_;
    }

private:
    // A 32-bit index may wrap, so it is tested before the step; no loop lasts long enough to wrap 64 bits.
    static constexpr bool wide = sizeof(Index) == 8;

    Index index_, step_, limit_;
    bool more_;
};

/// One run of adjacent indices, which a CPU can vectorise and prefetch.
template <class Index>
class ContiguousWalk {
public:
    template <class Count>
    CRIA_DETAIL_HOST_ACC ContiguousWalk(Share<Count> share, Index n) {
        auto const each = n / share.workers;
        auto const extra = n % share.workers;
        index_ = static_cast<Index>(share.id * each + (share.id < extra ? share.id : extra));
        end_ = static_cast<Index>(index_ + each + (share.id < extra ? 1 : 0));
    }

    [[nodiscard]] CRIA_DETAIL_HOST_ACC bool more() const { return index_ < end_; }
    [[nodiscard]] CRIA_DETAIL_HOST_ACC Index index() const { return index_; }
    [[nodiscard]] CRIA_DETAIL_HOST_ACC Index remaining() const { return end_ - index_; }
    CRIA_DETAIL_HOST_ACC void advance() { ++index_; }

private:
    Index index_, end_;
};

/// A StridedWalk in several dimensions. It divides only when it leaves a row.
template <std::size_t Dim, class Idx>
class StridedRowWalk {
public:
    template <class Count>
    CRIA_DETAIL_HOST_ACC StridedRowWalk(Share<Count> share, Vec<Dim, Idx> extents, std::uint64_t n)
        : extents_{extents}, linear_{share.id}, step_{share.workers}, n_{n} {
        if (more()) index_ = locate(linear_, extents_);
    }

    [[nodiscard]] CRIA_DETAIL_HOST_ACC bool more() const { return linear_ < n_; }
    [[nodiscard]] CRIA_DETAIL_HOST_ACC Vec<Dim, Idx> index() const { return index_; }

    CRIA_DETAIL_HOST_ACC void advance() {
        linear_ += step_;
        if (step_ < static_cast<std::uint64_t>(extents_[Dim - 1] - index_[Dim - 1]))
            index_[Dim - 1] += static_cast<Idx>(step_);
        else if (more()) index_ = locate(linear_, extents_);
    }

private:
    Vec<Dim, Idx> extents_, index_;
    std::uint64_t linear_, step_, n_;
};

/// The grid's walk on a GPU. If cover's Tiling spans the extents, a thread goes down its own few rows and never
/// divides. In any other launch it goes as a StridedWalk does, with at most 2^31 workers, so that 32 bits do to divide.
template <std::size_t Dim, class Idx>
class TiledWalk {
    using Counts = Vec<Dim, Wrapping<Idx>>;
    using Narrow = Vec<Dim, std::uint32_t>;

public:
    CRIA_DETAIL_ACC TiledWalk(Place const& place, Share<std::uint64_t> share, Vec<Dim, Idx> extents, std::uint64_t n)
        : extents_{extents} {
        Grid const& grid = place.grid;
        tiled_ = grid.tiledDim == Dim;
        CRIA_UNROLL()
        for (std::size_t d = 0; d < Dim; ++d) tiled_ &= extents_[d] <= grid.span[3 - Dim + d];
        if (tiled_) [[likely]] {
            beginTile(place);
        } else if (share.id < n) {
            constexpr std::uint64_t most = std::uint64_t{1} << 31;
            Narrow bounds;
            CRIA_UNROLL()
            for (std::size_t d = 0; d < Dim; ++d)
                bounds[d] = static_cast<std::uint32_t>(extreme<false, Wrapping<Idx>>(extents_[d], ~0U));
            index_ = locate(share.id, extents_); // in 64 bits, with which ptxas keeps a stencil to 32 registers
            step_ = locate(static_cast<std::uint32_t>(extreme<false>(extreme<false>(share.workers, n), most)), bounds);
            more_ = share.id < most;
        }
    }

    [[nodiscard]] CRIA_DETAIL_ACC bool more() const { return more_; }
    [[nodiscard]] CRIA_DETAIL_ACC Vec<Dim, Idx> index() const { return index_; }

    CRIA_DETAIL_ACC void advance() {
        if (tiled_) {
            more_ = static_cast<std::uint32_t>(++index_[0]) < step_[0];
        } else {
            keepBranch();
            more_ = stepOn(index_, Counts{step_}, extents_);
        }
    }

private:
    CRIA_DETAIL_ACC void beginTile(Place const& place) {
        Grid const& grid = place.grid;
        Narrow const bounds = extents_, threads = grid.threadAxes.extents<Dim>();
        Narrow at = Narrow{grid.blockAxes.locate<Dim>(place.block)} * threads +
                    Narrow{grid.threadAxes.locate<Dim>(static_cast<unsigned>(place.thread))};
        at[0] *= grid.items;
        more_ = true;
        CRIA_UNROLL()
        for (std::size_t d = 0; d < Dim; ++d) more_ &= at[d] < bounds[d];
        step_[0] = extreme<false, std::uint32_t>(bounds[0], at[0] + grid.items);
        index_ = at;
    }

    Counts extents_, index_;
    Narrow step_; ///< in a tile, the first holds the row after the thread's last
    bool tiled_, more_ = false;
};

/// A ContiguousWalk of a box, in its own index type, and in a form that a CPU's compiler can vectorise. g++ makes an
/// inner loop of a row. clang makes a copy of the loop for a worker that stays in one row, which `cover` then provides
/// for.
template <std::size_t Dim, class Idx>
class RowWalk {
    static constexpr bool findsInnerLoops = CRIA_DETAIL_FINDS_INNER_LOOPS;

public:
    template <class Count>
    CRIA_DETAIL_HOST_ACC RowWalk(Share<Count> share, Vec<Dim, Idx> lower, Vec<Dim, Idx> extents, std::uint64_t n)
        : lower_{lower}, upper_{lower + extents} {
        if (n == 0) return;
        ContiguousWalk<std::uint64_t> run{share, n};
        std::uint64_t rowStart = 0;
        if constexpr (Dim > 1 && !findsInnerLoops) {
            auto const columns = static_cast<std::uint64_t>(extents[Dim - 1]);
            std::uint64_t const perRow = share.workers / (n / columns);
            staysInRow_ = perRow != 0;
            if (staysInRow_) {
                rowStart = share.id / perRow * columns;
                if (rowStart >= n) return;
                run = {Share<std::uint64_t>{share.id % perRow, perRow}, columns};
            }
        }
        if (!run.more()) return;
        more_ = true;
        remaining_ = run.remaining();
        index_ = lower + locate(rowStart + run.index(), extents);
        beginRow();
    }

    [[nodiscard]] CRIA_DETAIL_HOST_ACC bool more() const {
        return Dim > 1 && findsInnerLoops ? more_ : index_[Dim - 1] < rowEnd_;
    }
    [[nodiscard]] CRIA_DETAIL_HOST_ACC Vec<Dim, Idx> index() const { return index_; }

    CRIA_DETAIL_HOST_ACC void advance() {
        ++index_[Dim - 1];
        if (Dim == 1) return;
        if constexpr (findsInnerLoops) {
            if (index_[Dim - 1] < rowEnd_) [[likely]]
                return;
            // g++ sees no inner loop if both ways back can bring the same index, or the same state of memory.
            [[maybe_unused]] char volatile written;
            written = 0;
            more_ = remaining_ != 0;
        } else {
            if (staysInRow_) return;
            keepBranch();
            if (index_[Dim - 1] < rowEnd_ || remaining_ == 0) return;
        }
        carry<Dim - 1>();
        beginRow();
    }

private:
    template <std::size_t D>
    CRIA_DETAIL_HOST_ACC void carry() {
        if constexpr (D > 0) {
            index_[D] = lower_[D];
            if (++index_[D - 1] == upper_[D - 1]) carry<D - 1>();
        }
    }

    CRIA_DETAIL_HOST_ACC void beginRow() {
        auto const room = static_cast<std::uint64_t>(upper_[Dim - 1] - index_[Dim - 1]);
        std::uint64_t const length = room < remaining_ ? room : remaining_;
        rowEnd_ = static_cast<Idx>(index_[Dim - 1] + static_cast<Idx>(length));
        remaining_ -= length;
    }

    Vec<Dim, Idx> lower_, upper_, index_;
    Idx rowEnd_ = 0;
    std::uint64_t remaining_ = 0;
    bool more_ = false, staysInRow_ = false;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::loops
