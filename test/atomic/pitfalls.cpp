// Faults that other libraries have shipped, with literal expectations.
#include "support.hpp"

#include <bit>
#include <cmath>

namespace test {

template <class Op>
struct Apply {
    template <class T>
    CRIA_FN_ACC void operator()(Acc const& acc, View<T> cells, std::size_t cell, T operand) const {
        cells[0] = onAcc::atomicOp<Op>(acc, &cells[cell], operand);
    }
};

/// {what is returned, what is stored}. The cell is the last of three, at the very end of its allocation.
template <class Op, class T>
std::pair<T, T> update(Queue const& queue, T cell, T operand) {
    auto const cells = after(queue, ThreadSpec{}, std::vector{cell, cell, cell}, Apply<Op>{}, std::size_t{2}, operand);
    return {cells[0], cells[2]};
}

DEVICE_TEST(FloatMin, ReturnsTheOldValue) {
    EXPECT_EQ(update<operation::Min>(queue, 8.0F, 4.0F), std::pair(8.0F, 4.0F));
}
DEVICE_TEST(FloatMax, ReplacesStoredNaN) {
    EXPECT_EQ(update<operation::Max>(queue, NAN, 1.0F).second, 1.0F);
    EXPECT_EQ(update<operation::Max>(queue, -NAN, -1.0F).second, -1.0F);
}
DEVICE_TEST(FloatAdd, EndsOnStoredNaN) { EXPECT_TRUE(std::isnan(update<operation::Add>(queue, NAN, 1.0F).second)); }

DEVICE_TEST(FloatMax, RisesFromANegativeCell) {
    auto const kernel = []
        CRIA_FN_ACC(Acc const& acc, View<float> cell) { onAcc::atomicMax(acc, cell.data(), acc.globalIndex()); };
    EXPECT_EQ(after(queue, ThreadSpec{.blocks = 2, .threads = 256}, std::vector{-1.0F}, kernel)[0], 511.0F);
}

DEVICE_TEST(IntegerMin, MindsTheSign) {
    EXPECT_EQ(update<operation::Min>(queue, 1, -1).second, -1);
    EXPECT_EQ(update<operation::Min>(queue, std::int16_t{5}, std::int16_t{3}).second, 3);
}

DEVICE_TEST(Dec, WrapsAtItsLimit) {
    EXPECT_EQ(update<operation::Dec>(queue, 0U, 5U).second, 5U);
    EXPECT_EQ(update<operation::Dec>(queue, 5U, 5U).second, 4U);
    EXPECT_EQ(update<operation::Dec>(queue, 7U, 5U).second, 5U);
}

DEVICE_TEST(NarrowAtomic, ReachesTheEndOfAnAllocation) {
    EXPECT_EQ(after(queue, ThreadSpec{}, std::vector<std::uint8_t>(5, 1), Apply<operation::Add>{}, std::size_t{4},
                    std::uint8_t{2})[4],
              3);
    EXPECT_EQ(update<operation::Add>(queue, BFloat16{1}, BFloat16{2}).second, 3.0F);
}

template <class... Names>
void expectNativeAdd(Queue const& queue) {
    static_assert(((onAcc::atomicLowering<operation::Add, Names>() == Lowering::native) && ...));
    for (std::uint64_t const sum :
         {static_cast<std::uint64_t>(update<operation::Add>(queue, Names{1} << 32, Names{1}).second)...})
        EXPECT_EQ(sum, 4'294'967'297U);
}

DEVICE_TEST(Add, IsNativeForEveryNameOfAnInteger) {
    expectNativeAdd<long, long long, unsigned long, unsigned long long>(queue);
    EXPECT_EQ(update<operation::Add>(queue, U'a', U'\1').second, U'b');
}

DEVICE_TEST(Add, CountsAcrossBlocks) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<int> sum) {
        static_assert(onAcc::atomicLowering<operation::Add, int, scope::Block>() == Lowering::native);
        for (int i = 0; i < 100'000; ++i) onAcc::atomicAdd(acc, sum.data(), 1);
    };
    EXPECT_EQ(after(queue, ThreadSpec{.blocks = 2}, std::vector{0}, kernel)[0], 200'000);
}

struct Swap {
    template <class T>
    CRIA_FN_ACC void operator()(Acc const& acc, View<T> cells, T compare, T value) const {
        onAcc::atomicCas(acc, cells.data(), compare, value);
    }
};

DEVICE_TEST(Cas, ComparesTheBitsOfAFloat) {
    EXPECT_EQ(std::bit_cast<unsigned>(after(queue, ThreadSpec{}, std::vector{-0.0F}, Swap{}, 0.0F, 1.0F)[0]),
              0x8000'0000U);
    EXPECT_EQ(after(queue, ThreadSpec{}, std::vector{NAN}, Swap{}, NAN, 1.0F)[0], 1.0F);
}

DEVICE_TEST(Cas, LeavesTheNeighboursOfAByteAlone) {
    using Bytes = std::vector<std::uint8_t>;
    EXPECT_EQ(after(queue, ThreadSpec{}, Bytes{0xaa, 0xbb, 0xcc, 0xdd}, Swap{}, std::uint8_t{0xaa}, std::uint8_t{0xff}),
              (Bytes{0xff, 0xbb, 0xcc, 0xdd}));
}

template <class T, std::size_t N>
struct AddPacks {
    CRIA_FN_ACC void operator()(Acc const& acc, View<Pack<T, N>> sums) const {
        auto* const local = onAcc::shared<Pack<T, N>>(acc);
        if (acc.threadIndex() == 0) *local = {};
        onAcc::sync(acc, scope::block);
        Pack<T, N> terms{};
        for (std::size_t i = 0; i < N; ++i) terms[i] = T(static_cast<float>(1U << i));
        onAcc::atomicAdd(acc, local, terms, scope::block);
        onAcc::sync(acc, scope::block);
        if (acc.threadIndex() == 0)
            sums[1 + acc.blockIndex()] = onAcc::atomicAdd(acc, sums.data(), *local, hint::deviceMemory);
    }
};

template <class T, std::size_t N>
void expectPackSums(Queue const& queue) {
    auto const sums =
        after(queue, ThreadSpec{.blocks = 2, .threads = 100}, std::vector<Pack<T, N>>(3), AddPacks<T, N>{});
    for (std::size_t i = 0; i < N; ++i) {
        EXPECT_EQ(static_cast<double>(sums[0][i]), 200 << i);
        EXPECT_EQ(static_cast<double>(sums[1][i] + sums[2][i]), 100 << i);
    }
}

DEVICE_TEST(PackAdd, IsAtomicForEachElement) {
    expectPackSums<float, 2>(queue);
    expectPackSums<float, 4>(queue);
    expectPackSums<double, 2>(queue);
    expectPackSums<Half, 2>(queue);
    expectPackSums<Half, 8>(queue);
    expectPackSums<BFloat16, 4>(queue);
}

struct SubtractDownToZero {
    CRIA_FN_HOST_ACC unsigned operator()(unsigned old, unsigned amount) const {
        return old > amount ? old - amount : 0;
    }
};

DEVICE_TEST(AtomicOp, AppliesAUsersOperationOneOperandAtATime) {
    auto const kernel = []
        CRIA_FN_ACC(Acc const& acc, View<unsigned> cell) { onAcc::atomicOp<SubtractDownToZero>(acc, cell.data(), 1U); };
    EXPECT_EQ(after(queue, ThreadSpec{.threads = 64}, std::vector{100U}, kernel)[0], 36U);
}

/// Only the caller can tell where the cell lies.
template <class T>
[[gnu::noinline]] CRIA_FN_ACC T riseTo20(Acc const& acc, T* cell) {
    onAcc::atomicStore(acc, cell, 2);
    onAcc::atomicAdd(acc, cell, 3, hint::contended);
    onAcc::atomicMax(acc, cell, 7, order::acqRel);
    onAcc::atomicCas(acc, cell, 7, onAcc::atomicLoad(acc, cell) + 3);
    return onAcc::atomicUpdate(acc, cell, [](T old) { return old * 2; });
}

DEVICE_TEST(Atomics, WorkOnAThreadsOwnVariables) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors) {
        unsigned count = acc.threadIndex();
        expect(acc, errors, onAcc::atomicAdd(acc, &count, 5) == acc.threadIndex() && count == acc.threadIndex() + 5);
        float real = 0;
        expect(acc, errors, riseTo20(acc, &real) == 10 && real == 20);
        std::uint8_t bytes[] = {1, 1, 1};
        expect(acc, errors, riseTo20(acc, bytes + 1) == 10 && bytes[0] == 1 && bytes[1] == 20 && bytes[2] == 1);
    };
    EXPECT_EQ(errorsIn(queue, ThreadSpec{.blocks = 2, .threads = 70}, kernel), 0U);
}

struct alignas(16) Pair {
    std::uint64_t up, down;
};

struct CountInPairs {
    template <class T>
    CRIA_FN_ACC void operator()(Acc const& acc, View<T> cells) const {
        if constexpr (target::current == target::host || target::current.provides(target::sm90)) {
            if constexpr (sizeof(T) == 16) count(acc, cells);
        } else if (acc.globalIndex() == 0) {
            cells[0].up = ~std::uint64_t{0};
        }
    }

    template <class T>
    static CRIA_FN_ACC void count(Acc const& acc, View<T> cells) {
        auto const step = [](T old) { return T{old.up + 1, old.down - 1}; };
        onAcc::atomicUpdate(acc, &cells[0], step);
        T const seen = onAcc::atomicLoad(acc, &cells[0]);
        onAcc::atomicStore(acc, &cells[1], seen);
        T const swapped = onAcc::atomicExch(acc, &cells[1], step(seen));
        T const kept = onAcc::atomicCas(acc, &cells[1], T{0, 1}, T{5, 5});
        onAcc::atomicAdd(acc, &cells[2].up,
                         (seen.up + seen.down) | (swapped.up + swapped.down) | (kept.up + kept.down));
    }
};

DEVICE_TEST(SixteenBytes, AreNeverTorn) {
    auto const cells = after(queue, ThreadSpec{.blocks = 10, .threads = 200}, std::vector<Pair>(3), CountInPairs{});
    if (cells[0].up == ~std::uint64_t{0}) GTEST_SKIP() << "this target has no 16-byte atomics";
    EXPECT_EQ(cells[0].up, 2000U);
    EXPECT_EQ(cells[0].down, -std::uint64_t{2000});
    EXPECT_EQ(cells[2].up, 0U);
}

} // namespace test
