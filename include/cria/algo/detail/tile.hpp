#pragma once

#include <cria/algo/detail/host.hpp>
#include <cria/algo/detail/items.hpp>

namespace cria::detail {

/// A tile in registers: each warp has `rows` rows, and each of a row's lanes has `run` adjacent items.
template <class T, unsigned Run, unsigned Threads, unsigned BytesEach>
struct TileShape {
    static constexpr unsigned threads = oneThreadBlocks ? 1 : Threads;
    static constexpr unsigned run = oneThreadBlocks ? math::max<unsigned>(32768 / sizeof(T), 1) : Run;
    static constexpr unsigned rows =
        oneThreadBlocks ? 1
                        : math::max<unsigned>(BytesEach / (Run * math::max<unsigned>(sizeof(T), Run == 1 ? 4 : 1)), 1);
    static constexpr unsigned items = threads * rows * run;

    /// Where the calling thread's run of a row begins, in its tile.
    static CRIA_DETAIL_ACC unsigned offsetOf(Acc const& acc, unsigned row) {
        return oneThreadBlocks
                   ? 0
                   : ((onAcc::warp::index(acc) * rows + row) * onAcc::warp::size(acc) + onAcc::warp::lane(acc)) * run;
    }

    /// Past the `count` items of a last tile, its last item repeats.
    static CRIA_DETAIL_ACC void load(Acc const& acc, Room<Pack<T, run>>* packs, T const* tile, unsigned count) {
        if (count == items && isAlignedForPacks<run>(tile)) {
            CRIA_UNROLL()
            for (unsigned row = 0; row < rows; ++row)
                packs[row].value = *reinterpret_cast<Pack<T, run> const*>(tile + offsetOf(acc, row));
            return;
        }
        CRIA_UNROLL()
        for (unsigned row = 0; row < rows; ++row) {
            CRIA_UNROLL()
            for (unsigned i = 0; i < run; ++i) packs[row].value[i] = tile[math::min(offsetOf(acc, row) + i, count - 1)];
        }
    }

    static CRIA_DETAIL_ACC unsigned countIn(std::size_t tile, std::size_t size) {
        return static_cast<unsigned>(math::min<std::size_t>(items, size - tile * items));
    }
};

} // namespace cria::detail
