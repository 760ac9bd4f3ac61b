#pragma once

#include <cria/algo/detail/chain.hpp>
#include <cria/algo/detail/tile.hpp>

namespace cria {
namespace detail {

template <class T, class Predicate>
struct CopyIf {
    // With one item to a lane, a row's survivors leave in one contiguous store.
    using Tile = TileShape<T, 1, TUNE_THREADS, 128>;
    static constexpr unsigned maxThreads = Tile::threads;
    static constexpr unsigned minBlocks = sizeof(T) <= 4 ? TUNE_MIN : 1;

    Predicate predicate;

    CRIA_FN_ACC void operator()(Acc const& acc, View<T const> in, T* out, Chain<std::size_t> chain) const {
        std::size_t const tile = chain.claimTile(acc);
        unsigned const count = Tile::countIn(tile, in.size());
        Room<Pack<T, Tile::run>> runs[Tile::rows];
        Tile::load(acc, runs, in.data() + tile * Tile::items, count);

        unsigned kept = 0;
        std::uint32_t keptRows = 0;
        if constexpr (oneThreadBlocks) {
            for (unsigned i = 0; i < count; ++i) {
                T const item = runs[0].value[i];
                runs[0].value[kept] = item;
                kept += predicate(item) ? 1U : 0U;
            }
        } else {
            CRIA_UNROLL()
            for (unsigned row = 0; row < Tile::rows; ++row)
                if (Tile::offsetOf(acc, row) < count && predicate(runs[row].value[0])) keptRows |= 1U << row;
            kept = onAcc::warp::reduce(acc, static_cast<unsigned>(math::popcount(keptRows)), operation::Add{});
        }

        std::size_t const before = chain
                                       .template before<maxThreads>(acc, tile, std::size_t{kept},
                                                                    Maybe<std::size_t>{0, true}, operation::Add{})
                                       .value;
        if (tile + 1 == acc.blocksPerGrid() && acc.threadIndex() + 1 == maxThreads) *chain.spare() = before + kept;
        out += before;

        if constexpr (oneThreadBlocks) {
            for (unsigned i = 0; i < kept; ++i) out[i] = runs[0].value[i];
        } else {
            unsigned written = 0;
            CRIA_UNROLL()
            for (unsigned row = 0; row < Tile::rows; ++row) {
                bool const keeps = (keptRows >> row & 1U) != 0;
                LaneMask const keepers = onAcc::warp::ballot(acc, keeps);
                if (keeps) out[written + (keepers & onAcc::warp::lanesBelow(acc)).count()] = runs[row].value[0];
                written += keepers.count();
            }
        }
    }
};

} // namespace detail

namespace algo {

/// Copies the items that `predicate` accepts to the front of `out`, in order, and returns their number. `out` has
/// the size of `in`, and may be `in`. Waits for the queue.
template <class In, class Out, class Predicate>
std::size_t copyIf(onHost::Queue const& queue, In const& input, Out const& output, Predicate predicate) {
    using T = detail::ElementOf<In const>;
    using Kernel = detail::CopyIf<T, Predicate>;
    using Chain = detail::Chain<std::size_t>;
    auto const [in, out] = detail::inAndOut<T>("copyIf", input, output);
    std::size_t const tiles = ceilDiv(in.size(), Kernel::Tile::items);
    if (tiles == 0) return 0;
    detail::Scratch const scratch{queue, Chain::bytesFor(tiles)};
    Chain const chain{scratch, tiles, in.data() == out.data()};
    queue.enqueue(onHost::ThreadSpec{.blocks = tiles, .threads = Kernel::maxThreads}, Kernel{predicate}, in, out.data(),
                  chain);
    return detail::fetch(queue, chain.spare());
}

} // namespace algo
} // namespace cria
