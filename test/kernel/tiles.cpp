#include "affine.hpp"
#include "support.hpp"

namespace test::tiles {

CRIA_FN_ACC inline Affine mapOf(unsigned thread) {
    return {scramble(thread) | 1U, static_cast<std::uint16_t>(scramble(thread + 999))};
}

/// Compares each member with a loop over the tile's threads.
template <unsigned N>
CRIA_FN_ACC bool behaves(onAcc::warp::Tile<N> const& tile, unsigned thread, unsigned threads, unsigned salt) {
    unsigned const lane = thread % N, first = thread - lane, lanes = math::min(N, threads - first);
    auto const keyOf = [&](unsigned other) { return scramble(first + other + salt) % 3; };
    auto const from = [&](unsigned source) { return first + (source < lanes ? source : lane); };
    LaneMask votes, peers;
    Affine total{1, 0}, upToOwn = total, beforeOwn{3, 5};
    for (unsigned other = 0; other < lanes; ++other) {
        if (keyOf(other) == 0) votes |= LaneMask{1} << other;
        if (keyOf(other) == keyOf(lane)) peers |= LaneMask{1} << other;
        total = Compose{}(total, mapOf(first + other));
        if (other == lane) upToOwn = total;
        if (other < lane) beforeOwn = Compose{}(beforeOwn, mapOf(first + other));
    }
    unsigned const n = salt % (N + 2), source = scramble(thread + salt) % (N + 40);
    bool const checks[] = {tile.lane() == lane && tile.laneCount() == lanes && tile.index() == thread / N,
                           tile.count() == ceilDiv(threads, N) && tile.lanesBelow().count() == lane,
                           tile.ballot(keyOf(lane) == 0) == votes,
                           tile.any(keyOf(lane) == 0) == static_cast<bool>(votes),
                           tile.all(keyOf(lane) != 0) == !votes,
                           tile.match(keyOf(lane)) == peers,
                           tile.shfl(thread, source) == from(source),
                           tile.shflUp(thread, n) == from(lane - n),
                           tile.shflDown(thread, n) == from(lane + n),
                           tile.shflXor(thread, n) == from(lane ^ n),
                           tile.reduce(thread) == lanes * first + lanes * (lanes - 1) / 2,
                           tile.reduce(mapOf(thread), Compose{}) == total,
                           tile.inclusiveScan(mapOf(thread), Compose{}) == upToOwn,
                           tile.exclusiveScan(mapOf(thread), {3, 5}, Compose{}) == beforeOwn};
    bool all = true;
    for (bool const holds : checks) all &= holds;
    return all;
}

/// Neighbouring tiles loop unequally often.
template <unsigned N>
struct Diverge {
    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> errors) const {
        auto const tile = onAcc::warp::tile<N>(acc);
        auto& cells = *onAcc::shared<Pack<unsigned, 128>>(acc);
        unsigned const thread = acc.threadIndex();
        for (unsigned round = 0; round < (tile.index() + acc.blockIndex()) % 4; ++round) {
            unsigned const salt = scramble(round + 5 * tile.index() + 77 * acc.blockIndex()) % 1000;
            expect(acc, errors, behaves(tile, thread, acc.threadsPerBlock(), salt));
            cells[thread] = salt + thread;
            tile.sync();
            unsigned const next = thread - tile.lane() + (tile.lane() + 1) % tile.laneCount();
            expect(acc, errors, cells[next] == salt + next);
            tile.sync();
        }
    }
};

DEVICE_TEST(Tile, ActsAsASmallWarpWhileOthersDiverge) {
    for (unsigned const threads : {1U, 13U, 64U, 83U, 127U}) {
        ThreadSpec const spec{.blocks = 5, .threads = threads};
        EXPECT_EQ(errorsIn(queue, spec, Diverge<1>{}), 0U) << threads;
        EXPECT_EQ(errorsIn(queue, spec, Diverge<8>{}), 0U) << threads;
        EXPECT_EQ(errorsIn(queue, spec, Diverge<32>{}), 0U) << threads;
    }
}

DEVICE_TEST(Tile, Of32GivesTheSameBitsAtAnyWarpSize) {
    std::vector<float> terms(64);
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = static_cast<float>(scramble(i)) / 3;
    auto const sums = after(queue, ThreadSpec{.threads = 64}, terms, [] CRIA_FN_ACC(Acc const& acc, View<float> cells) {
        cells[acc.threadIndex()] = onAcc::warp::tile<32>(acc).reduce(cells[acc.threadIndex()]);
    });
    for (std::size_t width = 1; width < 32; width *= 2)
        for (std::size_t i = 0; i < 64; i += 2 * width) terms[i] += terms[i + width];
    for (std::size_t i = 0; i < 64; ++i) EXPECT_EQ(sums[i], terms[i / 32 * 32]);
}

} // namespace test::tiles
