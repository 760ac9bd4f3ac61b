#include "support.hpp"

#include <limits>
#include <random>

namespace test {

using onHost::download;

template <std::size_t Dim, class Idx>
struct CountVisits {
    View<unsigned, Dim> visits;
    Vec<Dim, Idx> lower;

    template <class... Indices>
    CRIA_FN_ACC void operator()(Indices... indices) const {
        static_assert((std::is_same_v<Indices, Idx> && ...));
        ++visits[Vec{indices...} - lower];
    }
};

template <std::size_t Dim, class Idx>
void expectEachVisitedOnce(Queue const& queue, Vec<Dim, Idx> lower, Vec<Dim> extents) {
    // A call outside the box would land in the margin, or at a wrong place.
    auto const visits = filled(queue, extents + 1, 0U);
    auto const inside = visits.subView({}, extents);
    algo::forEach(queue, IndexBox{lower, Vec<Dim, Idx>{lower + Vec<Dim, Idx>{extents}}},
                  CountVisits<Dim, Idx>{inside, lower});
    auto const all = download(queue, visits);
    EXPECT_EQ(std::accumulate(all.begin(), all.end(), std::size_t{0}), inside.size());
    EXPECT_TRUE(download(queue, inside) == std::vector(inside.size(), 1U)) << extents[0] << " to " << extents[Dim - 1];
}

/// Boxes of about `size` indices, whose sides are 1, short or long.
template <std::size_t Dim, class Idx>
void expectBoxes(Queue const& queue, std::size_t size, Idx lower) {
    std::mt19937 random{Dim};
    for (int trial = 0; trial < 8; ++trial) {
        auto extents = Vec<Dim>::all(1);
        std::size_t const last = random() % Dim;
        for (std::size_t d = 0; d < Dim; ++d)
            if (d != last)
                extents[d] =
                    1 + random() % std::min<std::size_t>(random() % 2 == 0 ? 3 : 300, size / extents.product());
        extents[last] = size / extents.product() + random() % 4;
        expectEachVisitedOnce(queue, Vec<Dim, Idx>::all(lower), extents);
    }
}

DEVICE_TEST(ForEach, CallsOnceForEachIndexOfAnyBox) {
    // Above the second size a thread takes several indices.
    for (std::size_t const size : {700U, onGpu() ? 1'300'000U : 70'000U}) {
        expectBoxes<1>(queue, size, -5);
        expectBoxes<2>(queue, size, -1);
        expectBoxes<3>(queue, size, std::size_t{1} << 40);
        expectBoxes<4>(queue, size, 3U);
    }
    expectBoxes<6>(queue, 3000, short{-7});
    expectEachVisitedOnce(queue, Vec{std::numeric_limits<int>::max() - 300}, Vec<1>{300});
    expectEachVisitedOnce(queue, Vec<2, std::int8_t>{-128, 0}, Vec<2>{127, 127});
}

DEVICE_TEST(Large, ForEachTakesMoreBlocksThanAGpuHasRows) {
    expectEachVisitedOnce(queue, Vec{0, 0}, Vec<2>{600'000, 100});
    expectEachVisitedOnce(queue, Vec{0, 0, 0}, Vec<3>{300'000, 2, 100});
}

DEVICE_TEST(Large, ForEachTakesMoreThanTwoToThe32Indices) {
    auto const total = filled(queue, 1, std::size_t{0});
    algo::forEach(queue, (std::size_t{1} << 32) + 3, [sum = total.data()] CRIA_FN_ACC(Acc const& acc, std::size_t i) {
        if (i % (1U << 30) == 2) onAcc::atomicAdd(acc, sum, i);
    });
    EXPECT_EQ(download(queue, total)[0], (std::size_t{10} << 30) + 10);
}

DEVICE_TEST(ForEach, TakesAnIntegerOrAVecAndMayUseAtomics) {
    auto const sums = filled(queue, 2, 0);
    auto const factors = onHost::upload(queue, std::vector{1, 10, 100});
    View<int> const sum = sums;
    auto const factor = factors.readOnly();
    algo::forEach(queue, 1000, [=] CRIA_FN_ACC(Acc const& acc, int i) { onAcc::atomicAdd(acc, &sum[0], i); });
    algo::forEach(queue, std::string{"labelled"}, Vec{3U, 50U}, [=] CRIA_FN_ACC(Acc const& acc, unsigned y, unsigned) {
        onAcc::atomicAdd(acc, &sum[1], factor[y], hint::contended);
    });
    auto const never = [=] CRIA_FN_ACC(int, int) { sum[0] = -1; };
    algo::forEach(queue, Vec{0, 7}, never);
    algo::forEach(queue, IndexBox{Vec{1, 1}, Vec{5, -3}}, never);
    EXPECT_EQ(download(queue, sums), (std::vector{499'500, 5550}));
}

DEVICE_TEST(ForEach, NamesItsLabelOrItsLineInAnError) {
    auto const nothing = [] CRIA_FN_ACC(unsigned, unsigned) {};
    EXPECT_ERROR(algo::forEach(queue, "sweep", Vec{4, -2}, [] CRIA_FN_ACC(int, int) {}), "forEach(sweep): got -2");
    EXPECT_ERROR(algo::forEach(queue, Vec{-5, 5U}, nothing), "forEach.cpp:" + std::to_string(__LINE__), "got -5");
    auto const wrapped = std::vector<int>{}.size() - 1;
    EXPECT_ERROR(algo::forEach(queue, wrapped, [] CRIA_FN_ACC(std::size_t) {}), "18446744073709551615", "overflows");
    EXPECT_ERROR(algo::generate<int>(wrapped, [] CRIA_FN_ACC(std::size_t) { return 0; }), "generate", "overflows");
}

DEVICE_TEST(ForEach, RefusesABarrierAndAWarpOperation) {
    if (onGpu()) GTEST_SKIP() << "a GPU does not notice";
    algo::forEach(queue, "meet", 64, [] CRIA_FN_ACC(Acc const& acc, int) { onAcc::sync(acc, scope::block); });
    EXPECT_ERROR(queue.wait(), "cannot use a barrier", "kernel meet");
    algo::forEach(queue, 64, [] CRIA_FN_ACC(Acc const& acc, int i) { onAcc::warp::reduce(acc, i); });
    EXPECT_ERROR(queue.wait(), "or a warp operation", "forEach.cpp:");

    auto const memory = onHost::alloc<onAcc::Barrier<scope::Device>>(queue, 1);
    auto* const barrier = memory.data();
    queue.enqueue(ThreadSpec{}, [=] CRIA_FN_ACC(Acc const& acc) { barrier->init(acc, 64); });
    algo::forEach(queue, 64, [=] CRIA_FN_ACC(Acc const& acc, int) { barrier->arrive(acc); });
    EXPECT_ERROR(queue.wait(), "cannot use a barrier");
    algo::forEach(queue, 64, [=] CRIA_FN_ACC(Acc const& acc, int) { barrier->waitParity(acc, 0); });
    EXPECT_ERROR(queue.wait(), "cannot use a barrier");
}

} // namespace test
