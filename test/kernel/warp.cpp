#include "affine.hpp"
#include "support.hpp"

namespace test {

namespace warp = onAcc::warp;

struct Three {
    unsigned char bytes[3];
};

CRIA_FN_HOST_ACC inline int valueOf(unsigned lane) { return static_cast<int>(scramble(lane + 1) % 2001) - 1000; }
CRIA_FN_HOST_ACC inline Affine affineOf(unsigned lane) {
    return {2 * lane + 3, static_cast<std::uint16_t>(scramble(lane))};
}

// Each check compares with a serial walk over `members`. `mask` is that, or nothing for the whole warp.

struct Votes {
    template <class... Mask>
    static CRIA_FN_ACC void check(Acc const& acc, View<unsigned> errors, LaneMask members, Mask... mask) {
        unsigned const lane = warp::lane(acc);
        expect(acc, errors, warp::ballot(acc, lane % 2 == 1, mask...) == (members & LaneMask{0xaaaa'aaaa'aaaa'aaaaU}));
        expect(acc, errors,
               warp::ballot(acc, lane == 40, mask...).bits() == (members.test(40) ? std::uint64_t{1} << 40 : 0));
        expect(acc, errors, warp::all(acc, true, mask...) && !warp::all(acc, lane != members.last(), mask...));
        expect(acc, errors, !warp::any(acc, false, mask...) && warp::any(acc, lane == members.last(), mask...));

        LaneMask peers;
        for (unsigned other = lane % 5; other < 64; other += 5) peers |= LaneMask{1} << other;
        expect(acc, errors, warp::match(acc, lane % 5, mask...) == (members & peers));
        expect(acc, errors, warp::match(acc, std::uint64_t{lane % 5} << 40, mask...) == (members & peers));
        expect(acc, errors,
               warp::match(acc, Three{{1, 2, static_cast<unsigned char>(lane % 5)}}, mask...) == (members & peers));
    }
};

struct Shuffles {
    template <class... Mask>
    static CRIA_FN_ACC void check(Acc const& acc, View<unsigned> errors, LaneMask members, Mask... mask) {
        unsigned const lane = warp::lane(acc);
        auto const orOwn = [&](unsigned source) { return members.test(source) ? source : lane; };
        unsigned const amounts[] = {0, 1, 3, 17, 31, 32, 40, 64, 65, 1000};
        for (unsigned const n : amounts) {
            expect(acc, errors, warp::shfl(acc, affineOf(lane), n, mask...) == affineOf(orOwn(n)));
            expect(acc, errors, warp::shflUp(acc, valueOf(lane), n, mask...) == valueOf(orOwn(lane - n)));
            expect(acc, errors,
                   warp::shflDown(acc, static_cast<char>(lane), n, mask...) == static_cast<char>(orOwn(lane + n)));
            expect(acc, errors, warp::shflXor(acc, lane * 0.5, n, mask...) == orOwn(lane ^ n) * 0.5);
        }
        expect(acc, errors,
               warp::shfl(acc, Three{{0, 0, static_cast<unsigned char>(lane)}}, lane * 7 % 64, mask...).bytes[2] ==
                   orOwn(lane * 7 % 64));
    }
};

struct Reductions {
    template <class... Mask>
    static CRIA_FN_ACC void check(Acc const& acc, View<unsigned> errors, LaneMask members, Mask... mask) {
        unsigned const lane = warp::lane(acc);
        int sum = 0;
        int sumBefore = 0;
        int leastSoFar = 0;
        int least = 1000;
        unsigned greatest = 0;
        int parity = 0;
        Affine total{1, 0};
        Affine before = total;
        for (unsigned other = 0; other < 64; ++other) {
            if (!members.test(other)) continue;
            if (other == lane) {
                before = total;
                sumBefore = sum;
                leastSoFar = math::min(least, valueOf(lane));
            }
            total = Compose{}(total, affineOf(other));
            sum += valueOf(other);
            parity ^= valueOf(other);
            least = math::min(least, valueOf(other));
            greatest = math::max(greatest, static_cast<unsigned>(valueOf(other)));
        }
        int const own = valueOf(lane);
        expect(acc, errors, warp::reduce(acc, own, operation::Add{}, mask...) == sum);
        expect(acc, errors, warp::reduce(acc, own, mask...) == sum);
        expect(acc, errors, warp::reduce(acc, own * 0x1'0000'0001, mask...) == sum * 0x1'0000'0001);
        expect(acc, errors, warp::inclusiveScan(acc, own, mask...) == sumBefore + own);
        expect(acc, errors, warp::exclusiveScan(acc, own, 7, {}, mask...) == 7 + sumBefore);
        if constexpr (sizeof...(Mask) == 0)
            expect(acc, errors,
                   warp::reduce(acc, own, {}) == sum && warp::inclusiveScan(acc, own, {}) == sumBefore + own);
        expect(acc, errors, warp::exclusiveScan(acc, own, 7, mask...) == 7 + sumBefore);
        expect(acc, errors, warp::inclusiveScan(acc, static_cast<short>(own), operation::Min{}, mask...) == leastSoFar);
        expect(acc, errors, warp::reduce(acc, own, operation::Xor{}, mask...) == parity);
        expect(acc, errors, warp::reduce(acc, own, operation::Min{}, mask...) == least);
        expect(acc, errors, warp::reduce(acc, static_cast<unsigned>(own), operation::Max{}, mask...) == greatest);
        expect(acc, errors,
               warp::reduce(acc, static_cast<float>(own), operation::Add{}, mask...) == static_cast<float>(sum));
        expect(acc, errors, warp::reduce(acc, affineOf(lane), Compose{}, mask...) == total);
        expect(acc, errors,
               warp::inclusiveScan(acc, affineOf(lane), Compose{}, mask...) == Compose{}(before, affineOf(lane)));
        expect(acc, errors,
               warp::exclusiveScan(acc, affineOf(lane), Affine{5, 6}, Compose{}, mask...) ==
                   Compose{}(Affine{5, 6}, before));
    }
};

template <class Checks>
struct InWarps {
    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> errors) const {
        unsigned const first = warp::index(acc) * warp::size(acc);
        expect(acc, errors,
               first + warp::lane(acc) == acc.threadIndex() && warp::lanesBelow(acc).count() == warp::lane(acc));
        LaneMask const existing = LaneMask::below(math::min(acc.threadsPerBlock() - first, warp::size(acc)));
        Checks::check(acc, errors, existing);

        // Two groups that differ from block to block, each in a branch of its own.
        LaneMask const some{scramble(acc.blockIndex() + 1) | std::uint64_t{scramble(acc.blockIndex() + 50)} << 32};
        for (int group = 0; group < 2; ++group) {
            LaneMask const members = existing & (group == 0 ? some : ~some);
            if (members.test(warp::lane(acc))) Checks::check(acc, errors, members, members);
            onAcc::sync(acc, scope::warp);
        }
    }
};

template <class Checks>
void expectInWholeAndPartialWarps(Queue const& queue) {
    for (unsigned const threads : {1U, 7U, 64U, 64U + 45})
        EXPECT_EQ(errorsIn(queue, ThreadSpec{.blocks = 6, .threads = threads}, InWarps<Checks>{}), 0U) << threads;
}

DEVICE_TEST(Warp, VotesAndMatchesCoverEveryLane) { expectInWholeAndPartialWarps<Votes>(queue); }
DEVICE_TEST(Warp, ShufflesGiveALaneItsOwnValueWhenTheSourceIsAbsent) { expectInWholeAndPartialWarps<Shuffles>(queue); }
DEVICE_TEST(Warp, ReductionsAndScansKeepTheOrderOfLanes) { expectInWholeAndPartialWarps<Reductions>(queue); }

/// Rows of 16 lanes scan by doubling distances, and then runs of rows join.
inline std::vector<float> scannedByRows(std::vector<float> values) {
    for (std::size_t distance = 1; distance < 64; distance *= 2) {
        for (std::size_t lane = values.size(); lane-- > 0;) {
            if (distance < 16 && lane % 16 >= distance) values[lane] += values[lane - distance];
            if (distance >= 16 && lane / distance % 2 == 1) values[lane] += values[lane / distance * distance - 1];
        }
    }
    return values;
}

/// Neighbours join, then neighbouring pairs, and so on.
inline float summedByPairs(std::vector<float> values) {
    for (std::size_t width = 1; width < values.size(); width *= 2)
        for (std::size_t lane = 0; lane + width < values.size(); lane += 2 * width)
            values[lane] += values[lane + width];
    return values[0];
}

DEVICE_TEST(Warp, FloatingSumsHaveTheSameBitsOnEveryBackend) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<float> cells) {
        float const own = cells[acc.threadIndex()];
        cells[acc.threadIndex()] = warp::inclusiveScan(acc, own);
        cells[acc.threadsPerBlock() + acc.threadIndex()] = warp::reduce(acc, own);
    };
    unsigned const size = queue.device().properties().warpSize;
    for (unsigned const lanes : {3U, 23U, size - 1, size}) {
        std::vector<float> cells;
        for (unsigned lane = 0; lane < lanes; ++lane) cells.push_back(static_cast<float>(valueOf(lane)) / 7);
        std::vector<float> expected = scannedByRows(cells);
        expected.resize(2 * cells.size(), summedByPairs(cells));
        cells.resize(expected.size());
        EXPECT_EQ(after(queue, ThreadSpec{.threads = lanes}, cells, kernel), expected) << lanes;
    }
}

} // namespace test
