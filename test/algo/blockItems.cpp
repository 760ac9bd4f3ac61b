#include "affine.hpp"
#include "support.hpp"

#include <algorithm>

namespace test::blockItems {

/// Copies `in` to `out` by each way from one order to the other, and once with each block's items reversed.
template <std::size_t N>
struct Move {
    template <class T>
    CRIA_FN_ACC void operator()(Acc const& acc, View<T, 2> out, View<T> in, std::size_t skipped) const {
        namespace block = algo::block;
        std::size_t const items = acc.threadsPerBlock() * N, offset = skipped + acc.blockIndex() * items;
        auto blocked = block::load<N>(acc, in, offset, 77);
        auto striped = block::loadStriped<N>(acc, in.constView(), offset, 77);
        block::toStriped<100>(acc, blocked);
        block::storeStriped(acc, out.slice(0), offset, blocked);
        block::toBlocked<100>(acc, striped);
        block::store(acc, out.slice(1), offset, striped);
        Pack<int, N> ranks{};
        for (std::size_t i = 0; i < N; ++i) ranks[i] = static_cast<int>(items - 1 - acc.threadIndex() * N - i);
        block::scatter<100>(acc, striped, ranks);
        block::store(acc, out.slice(2), offset, striped);
    }
};

template <class T, std::size_t N>
void expectMoved(Queue const& queue) {
    for (unsigned trial = 0; trial < 12; ++trial) {
        std::size_t const threads = 1 + scramble(trial) % 100, items = threads * N;
        std::size_t const size = 16 * (1 + scramble(trial + 50) % 90) + (trial % 2 == 0 ? 0 : trial),
                          skipped = trial % 3;
        std::vector<T> in(size), expected(3 * size, 9);
        for (std::size_t i = 0; i < size; ++i) in[i] = static_cast<T>(scramble(i) % 100);
        for (std::size_t i = skipped; i < size; ++i) {
            std::size_t const mirror = i + items - 1 - 2 * ((i - skipped) % items);
            expected[i] = expected[size + i] = in[i];
            expected[2 * size + i] = mirror < size ? in[mirror] : T{77};
        }
        auto const out = filled(queue, Vec{std::size_t{3}, size}, T{9});
        queue.enqueue(ThreadSpec{.blocks = size / items + 2, .threads = threads}, Move<N>{}, out,
                      onHost::upload(queue, in), skipped);
        EXPECT_EQ(onHost::download(queue, out), expected) << trial;
    }
}

DEVICE_TEST(BlockItems, LoadExchangeAndStoreAtAnySizeAndOffset) {
    expectMoved<std::uint8_t, 16>(queue);
    expectMoved<float, 4>(queue);
    expectMoved<double, 3>(queue);
}

DEVICE_TEST(BlockItems, AreNotExchangedInTooLargeABlock) {
    auto const out = filled(queue, Vec{3, 8}, 0.0F);
    queue.enqueue(ThreadSpec{.threads = 101}, Move<4>{}, out, filled(queue, 8, 0.0F), std::size_t{0});
    EXPECT_ERROR(queue.wait(), "MaxThreads, or an exchange's");
}

DEVICE_TEST(BlockItems, ReduceAndScanInOrder) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<Affine> out, View<Affine> in) {
        auto const items = algo::block::load<3>(acc, in, 0);
        algo::block::store(acc, out, 0, algo::block::inclusiveScan(acc, items, Compose{}));
        algo::block::store(acc, out, in.size(), algo::block::exclusiveScan(acc, items, {3, 5}, Compose{}));
        out[2 * in.size() + acc.threadIndex()] = algo::block::reduce(acc, items, Compose{});
    };
    for (std::size_t const threads : {1U, 33U, 128U, 200U}) {
        std::size_t const size = 3 * threads;
        std::vector<Affine> in(size), expected(2 * size + threads);
        for (std::size_t i = 0; i < size; ++i) in[i] = {scramble(i) | 1U, static_cast<std::uint16_t>(scramble(~i))};
        std::inclusive_scan(in.begin(), in.end(), expected.data(), Compose{});
        std::exclusive_scan(in.begin(), in.end(), &expected[size], Affine{3, 5}, Compose{});
        std::fill_n(&expected[2 * size], threads, expected[size - 1]);
        EXPECT_TRUE(after(queue, ThreadSpec{.threads = threads}, std::vector<Affine>(expected.size()), kernel,
                          onHost::upload(queue, in)) == expected)
            << threads;
    }
}

} // namespace test::blockItems
