#pragma once

#include <cria/algo/detail/chain.hpp>
#include <cria/algo/detail/tile.hpp>

namespace cria {
namespace detail {

template <class T, class Op, bool Exclusive>
struct Scan {
    using Tile = TileShape<T, itemsIn<T>(16), TUNE_THREADS, sizeof(T) < 4 ? 64 : TUNE_BYTES>;
    using Run = Pack<T, Tile::run>;
    static constexpr unsigned maxThreads = Tile::threads;
    static constexpr unsigned minBlocks = sizeof(T) == 4 ? TUNE_MIN : 1;

    Op op;
    Room<T> init;

    CRIA_FN_ACC void operator()(Acc const& acc, View<T const> in, T* out, Chain<T> chain) const {
        std::size_t const tile = chain.claimTile(acc);
        unsigned const count = Tile::countIn(tile, in.size());
        Room<Run> runs[Tile::rows];
        Tile::load(acc, runs, in.data() + tile * Tile::items, count);

        Maybe<T> inWarp{runs[0].value[0], false};
        CRIA_UNROLL()
        for (Room<Run>& run : runs) inWarp = scanRow(acc, run.value, inWarp);

        Maybe<T> const first{Exclusive ? init.value : inWarp.value, Exclusive};
        Maybe<T> const before = chain.template before<maxThreads>(acc, tile, inWarp.value, first, op);
        if (before.present) {
            CRIA_UNROLL()
            for (Room<Run>& run : runs) prepend(before.value, run.value);
            if (Exclusive && onAcc::warp::lane(acc) == 0) runs[0].value[0] = before.value;
        }
        store(acc, runs, out + tile * Tile::items, count);
    }

private:
    CRIA_DETAIL_ACC void prepend(T before, Run& run) const {
        CRIA_UNROLL()
        for (T& item : run.values) item = op(before, item);
    }

    /// Scans a row after the warp's `earlier` rows, and returns the total with it. In an exclusive scan the warp's
    /// very first item is left arbitrary.
    CRIA_DETAIL_ACC Maybe<T> scanRow(Acc const& acc, Run& run, Maybe<T> earlier) const {
        T total = run[0];
        CRIA_UNROLL()
        for (unsigned i = 1; i < Tile::run; ++i) {
            T const next = op(total, run[i]);
            run[i] = Exclusive ? total : next;
            total = next;
        }
        OnMaybe<Op> const lifted{op};
        T const upToOwn = onAcc::warp::inclusiveScan(acc, total, op);
        Maybe<T> const before =
            lifted(earlier, Maybe<T>{onAcc::warp::shflUp(acc, upToOwn, 1), onAcc::warp::lane(acc) != 0});
        if (before.present) {
            prepend(before.value, run);
            if (Exclusive) run[0] = before.value;
        }
        return lifted(earlier, Maybe<T>{onAcc::warp::shfl(acc, upToOwn, onAcc::warp::laneCount(acc) - 1), true});
    }

    static CRIA_DETAIL_ACC void store(Acc const& acc, Room<Run> const* runs, T* tile, unsigned count) {
        bool const whole = count == Tile::items && isAlignedForPacks<Tile::run>(tile);
        CRIA_UNROLL()
        for (unsigned row = 0; row < Tile::rows; ++row) {
            unsigned const offset = Tile::offsetOf(acc, row);
            if (whole) {
                *reinterpret_cast<Run*>(tile + offset) = runs[row].value;
                continue;
            }
            CRIA_UNROLL()
            for (unsigned i = 0; i < Tile::run; ++i)
                if (offset + i < count) tile[offset + i] = runs[row].value[i];
        }
    }
};

template <bool Exclusive, class In, class Out, class Op>
void scan(char const* call, onHost::Queue const& queue, In const& input, Out const& output,
          Room<ElementOf<In const>> init, Op op) {
    using T = ElementOf<In const>;
    using Kernel = Scan<T, Op, Exclusive>;
    auto const [in, out] = inAndOut<T>(call, input, output);
    std::size_t const tiles = ceilDiv(in.size(), Kernel::Tile::items);
    if (tiles == 0) return;
    Scratch const scratch{queue, Chain<T>::bytesFor(tiles)};
    queue.enqueue(onHost::ThreadSpec{.blocks = tiles, .threads = Kernel::maxThreads}, Kernel{op, init}, in, out.data(),
                  Chain<T>{scratch, tiles, false});
}

} // namespace detail

// `op` must be associative, and need not commute. `out` may be `in`. Neither call waits.
namespace algo {

/// out[i] = in[0] op ... op in[i]
template <class In, class Out, class Op = operation::Add>
void inclusiveScan(onHost::Queue const& queue, In const& in, Out const& out, Op op = {}) {
    detail::scan<false>("inclusiveScan", queue, in, out, {}, op);
}

/// out[i] = init op in[0] op ... op in[i - 1]
template <class In, class Out, class Op = operation::Add>
void exclusiveScan(onHost::Queue const& queue, In const& in, Out const& out, detail::ElementOf<In const> const& init,
                   Op op = {}) {
    detail::Room<detail::ElementOf<In const>> first;
    first.value = init;
    detail::scan<true>("exclusiveScan", queue, in, out, first, op);
}

} // namespace algo
} // namespace cria
