#include "support.hpp"

namespace test {

using onHost::download;

struct VisitBox {
    template <std::size_t Dim>
    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned, Dim> visits, IndexBox<Dim, int> box) const {
        for (auto const index : onAcc::makeIdxMap(acc, worker::threadsInGrid, box)) ++visits[index - box.lower];
    }
};

template <std::size_t Dim, class Range>
void expectCovered(Queue const& queue, Vec<Dim, int> extents, Range covered) {
    auto const visits = filled(queue, extents, 0U);
    auto const lower = Vec<Dim, int>::all(-2);
    queue.enqueue(onHost::cover(covered), VisitBox{}, visits, IndexBox{lower, lower + extents});
    EXPECT_TRUE(download(queue, visits) == std::vector(visits.size(), 1U)) << extents[0] << " to " << extents[Dim - 1];
}

DEVICE_TEST(Cover, GivesEachIndexOnceWhateverRangeItWasMadeFor) {
    int const many = onGpu() ? 4099 : 259;
    for (Vec<2, int> const extents :
         {Vec{1, 1}, Vec{many, 301}, Vec{many * 100, 3}, Vec{2, many * 100}, Vec{37, 130}}) {
        expectCovered(queue, extents, IndexBox{Vec{5, 5}, extents + 5});
        expectCovered(queue, extents, extents + 2);
        expectCovered(queue, extents, Vec{extents[1], extents[0]});
        expectCovered(queue, extents, 1000);
    }
    for (Vec<3, int> const extents : {Vec{many, 9, 35}, Vec{1, 70, 70}, Vec{many, 2, 2}}) {
        expectCovered(queue, extents, extents);
        expectCovered(queue, extents, Vec{extents[0] * extents[1], extents[2]});
    }
    expectCovered(queue, Vec{3, 4, 5, 6, 131}, Vec{3, 4, 5, 6, 131});
    EXPECT_ERROR(onHost::cover(Vec{-5, 5U}), "cover", "got -5");
}

DEVICE_TEST(IdxMap, TakesAnIndexBoxOfOneDimension) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<int> sum) {
        auto const map = onAcc::makeIdxMap(acc, worker::threadsInGrid, IndexBox{-10, 5});
        for (int const i : map) onAcc::atomicAdd(acc, &sum[0], i);
        for (auto const [i, valid] : map.padded()) onAcc::atomicAdd(acc, &sum[1], valid ? i : 0);
    };
    EXPECT_EQ(after(queue, ThreadSpec{.threads = 4}, std::vector{0, 0}, kernel), (std::vector{-45, -45}));
}

DEVICE_TEST(IdxMap, GivesAThreadOfABlockOrAWarpEveryNthIndex) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors) {
        unsigned next = acc.threadIndex();
        for (unsigned const i : onAcc::makeIdxMap(acc, worker::threadsInBlock, 200U))
            expect(acc, errors, i == (next += 64) - 64);
        next = acc.threadIndex();
        for (auto const [y, x] : onAcc::makeIdxMap(acc, worker::threadsInBlock, Vec{3U, 150U}))
            expect(acc, errors, y * 150 + x == (next += 64) - 64);
        next = onAcc::warp::lane(acc);
        for (auto const [i, valid] : onAcc::makeIdxMap(acc, worker::lanesInWarp, 200U).padded()) {
            expect(acc, errors, valid ? i == next : next >= 200);
            next += onAcc::warp::size(acc);
        }
    };
    EXPECT_EQ(errorsIn(queue, ThreadSpec{.threads = 64}, kernel), 0U);
}

DEVICE_TEST(CoverBlocks, SharesItemsAmongBlocksAndTheirWorkAmongThreads) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<int> sums) {
        for (int const item : onAcc::makeIdxMap(acc, worker::blocksInGrid, static_cast<int>(sums.size()))) {
            int own = 0;
            for (int const i : onAcc::makeIdxMap(acc, worker::threadsInBlock, 10 * item)) own += i / 10 == 0 ? item : 0;
            if (int const total = algo::block::reduce(acc, own); acc.threadIndex() == 0) sums[item] = total / 10;
        }
    };
    EXPECT_EQ(after(queue, onHost::coverBlocks(50), std::vector(50, -1), kernel), ascending<int>(50));
    EXPECT_EQ(after(queue, onHost::coverBlocks(0), std::vector(1, -1), kernel)[0], -1);
}

DEVICE_TEST(Large, ACoveredThreadsShareIsShortEnoughToSumInAFloat) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<float> total) {
        float own = 0;
        for ([[maybe_unused]] int const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, 100'000'000)) own += 1;
        if (float const sum = algo::block::reduce(acc, own); acc.threadIndex() == 0)
            onAcc::atomicAdd(acc, total.data(), sum);
    };
    EXPECT_NEAR(after(queue, onHost::cover(100'000'000), std::vector{0.F}, kernel)[0], 1e8, 1e5);
}

struct AddAll {
    template <class... Terms>
    CRIA_FN_ACC void operator()(Acc const& /*acc*/, View<std::size_t> sum, Terms... terms) const {
        sum[0] = (terms + ...);
    }
};

DEVICE_TEST(Launch, TakesManyArguments) {
    auto const sumOf = [&]<std::size_t... I>(std::index_sequence<I...> /*all*/) {
        return after(queue, ThreadSpec{}, std::vector<std::size_t>(1), AddAll{}, I...)[0];
    };
    EXPECT_EQ(sumOf(std::make_index_sequence<28>{}), 27U * 14);
    EXPECT_EQ(sumOf(std::make_index_sequence<29>{}), 29U * 14);
}

struct ClearNarrowly {
    CRIA_FN_ACC void operator()(Acc const& /*acc*/, View<char, 1, std::int8_t> cells) const { cells[0] = 0; }
};

struct ClearQuietly {
    CRIA_FN_ACC void operator()(Acc const& /*acc*/, View<char, 1, std::int8_t> cells) const noexcept { cells[0] = 0; }
};

DEVICE_TEST(Launch, RefusesABufferThatTheKernelsIndexTypeCannotHold) {
    auto const cells = filled(queue, 200, 'a');
    EXPECT_ERROR(queue.enqueue(ThreadSpec{}, ClearNarrowly{}, cells), "200 elements", "8 bits");
    EXPECT_ERROR(queue.enqueue(ThreadSpec{}, ClearQuietly{}, cells), "200 elements", "8 bits");
    EXPECT_EQ(download(queue, cells)[0], 'a');
    queue.enqueue(ThreadSpec{}, ClearNarrowly{}, cells.subView(0, 127));
    EXPECT_EQ(download(queue, cells)[0], 0);
}

/// The host cannot see this one's parameters.
struct ClearInAnyCase {
    template <class = void>
    CRIA_FN_ACC void operator()(Acc const& /*acc*/, View<char, 1, std::int8_t> cells) const {
        cells[0] = 0;
    }
};

[[noreturn]] void convertInAKernel(Queue const& queue) {
    auto const cells = onHost::mirror(queue, std::vector(200, 'a'));
    queue.enqueue(ThreadSpec{}, ClearInAnyCase{}, cells);
    std::_Exit(throwsNaming([&] { queue.wait(); }, {}) && cells[0] == 'a' ? 7 : 0);
}

DEVICE_TEST(Exit, AViewThatDoesNotFitFailsTheKernelThatConvertsIt) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(convertInAKernel(queue), failedAKernel, "");
}

} // namespace test
