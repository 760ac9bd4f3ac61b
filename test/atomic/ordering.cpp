#include "support.hpp"

#include <atomic>

namespace test {

constexpr unsigned pairs = 16;
constexpr unsigned apart = 64; // words, so that no two cells share a cache line

/// Blocks 2p and 2p + 1 form a pair, and run in step.
struct Litmus {
    View<unsigned, 2> cells;
    unsigned rounds;

    [[nodiscard]] CRIA_FN_ACC unsigned* cell(Acc const& acc, std::size_t index) const {
        return &cells(acc.blockIndex() / 2 * 6 + index, 0);
    }

    CRIA_FN_ACC void meet(Acc const& acc, unsigned step) const {
        std::size_t const side = acc.blockIndex() % 2;
        onAcc::atomicStore(acc, cell(acc, 4 + side), step + 1, order::release);
        while (onAcc::atomicLoad(acc, cell(acc, 5 - side), order::acquire) <= step) {}
    }
};

/// What orders a test's accesses. With nothing, it is the control.
enum class Ordered { byOrders, byFences, byNothing };

template <Ordered How, class Order>
using OrderIf = std::conditional_t<How == Ordered::byOrders, Order, order::Relaxed>;

template <Ordered How>
struct MessagePassing {
    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> errors, Litmus litmus) const {
        unsigned* const data = litmus.cell(acc, 0);
        auto* const flag = reinterpret_cast<std::uint16_t*>(litmus.cell(acc, 1));
        for (unsigned round = 1; round <= litmus.rounds; ++round) {
            if (acc.blockIndex() % 2 == 0) {
                *data = round;
                if (How == Ordered::byFences) onAcc::memFence(acc, scope::device, order::release);
                // Emulated on a GPU, so the loop's orders are on trial too.
                onAcc::atomicAdd(acc, flag, 1, OrderIf<How, order::Release>{});
            } else {
                onAcc::atomicWait(acc, flag, round - 1, OrderIf<How, order::Acquire>{});
                if (How == Ordered::byFences) onAcc::memFence(acc, scope::device, order::acquire);
                expect(acc, errors, *data == round);
                onAcc::atomicStore(acc, litmus.cell(acc, 2), round, order::release);
            }
            if (acc.blockIndex() % 2 == 0) onAcc::atomicWait(acc, litmus.cell(acc, 2), round - 1, order::acquire);
        }
    }
};

template <Ordered How>
struct StoreBuffering {
    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> errors, Litmus litmus) const {
        using Order = OrderIf<How, order::SeqCst>;
        std::size_t const side = acc.blockIndex() % 2;
        for (unsigned round = 1; round <= litmus.rounds; ++round) {
            litmus.meet(acc, 2 * round);
            onAcc::atomicStore(acc, litmus.cell(acc, side), round, Order{});
            if (How == Ordered::byFences) onAcc::memFence(acc, scope::device, order::seqCst);
            *litmus.cell(acc, 2 + side) = onAcc::atomicLoad(acc, litmus.cell(acc, 1 - side), Order{});
            litmus.meet(acc, 2 * round + 1);
            expect(acc, errors, *litmus.cell(acc, 2) == round || *litmus.cell(acc, 3) == round);
        }
    }
};

template <class Kernel>
unsigned forbiddenOutcomes(Queue const& queue) {
    auto const cells = filled(queue, Vec{pairs * 6, apart}, 0U);
    ThreadSpec const spec{.blocks = onGpu() ? 2 * pairs : 2, .cooperative = true};
    return errorsIn(queue, spec, Kernel{}, Litmus{cells, onGpu() ? 20'000U : 2000U});
}

DEVICE_TEST(Litmus, AnAcquireSeesWhatTheReleasePublished) {
    EXPECT_EQ(forbiddenOutcomes<MessagePassing<Ordered::byOrders>>(queue), 0U);
    EXPECT_EQ(forbiddenOutcomes<MessagePassing<Ordered::byFences>>(queue), 0U);
}

DEVICE_TEST(Litmus, OneOfTwoSequentiallyConsistentStoresIsSeen) {
    EXPECT_EQ(forbiddenOutcomes<StoreBuffering<Ordered::byOrders>>(queue), 0U);
    EXPECT_EQ(forbiddenOutcomes<StoreBuffering<Ordered::byFences>>(queue), 0U);
}

// If the weak outcomes never showed, the two tests above would prove nothing. A CPU's cores need not run at once.
DEVICE_TEST(Misuse, LitmusTestsWithoutOrderShowTheWeakOutcomes) {
    if (!onGpu()) GTEST_SKIP() << "needs a GPU";
    EXPECT_GT(forbiddenOutcomes<MessagePassing<Ordered::byNothing>>(queue), 0U);
    EXPECT_GT(forbiddenOutcomes<StoreBuffering<Ordered::byNothing>>(queue), 0U);
}

DEVICE_TEST(SystemScope, AHostThreadAndAKernelShareOneCounter) {
    auto const& device = queue.device().properties();
    if (!device.systemAtomicsOnPinned && !device.systemAtomicsOnManaged)
        GTEST_SKIP() << "the device shares no atomics with the host";
    auto const cells = device.systemAtomicsOnPinned ? onHost::allocPinned<unsigned>(queue.device(), 2)
                                                    : onHost::allocManaged<unsigned>(queue.device(), 2);
    std::fill_n(cells.data(), 2, 0);
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> shared) {
        onAcc::atomicStore(acc, &shared[1], 1, scope::system);
        for (int i = 0; i < 1000; ++i) onAcc::atomicAdd(acc, &shared[0], 1, scope::system);
    };
    queue.enqueue(ThreadSpec{.blocks = 4, .threads = 32}, kernel, cells);
    while (std::atomic_ref{cells.view()[1]}.load() == 0) {}
    for (int i = 0; i < 100'000; ++i) std::atomic_ref{cells.view()[0]}.fetch_add(1);
    queue.wait();
    EXPECT_EQ(cells.view()[0], 228'000U);
}

DEVICE_TEST(Spinning, OnAnyAtomicLetsALaterWarpRun) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> turn) {
        if (onAcc::warp::lane(acc) != 0) return;
        unsigned const own = 3 - onAcc::warp::index(acc);
        unsigned* const cell = &turn[acc.blockIndex()];
        if (own == 1) onAcc::atomicWait(acc, cell, 0);
        while (own == 2 && onAcc::atomicAdd(acc, cell, 0) != 2) {}
        while (own == 3 && onAcc::atomicCas(acc, cell, 3, 3) != 3) {}
        onAcc::atomicStore(acc, cell, own + 1);
    };
    ThreadSpec const spec{.blocks = 3, .threads = 4 * queue.device().properties().warpSize};
    EXPECT_EQ(after(queue, spec, std::vector(3, 0U), kernel), std::vector(3, 4U));
}

DEVICE_TEST(Spinning, ALockKeepsPlainUpdatesApart) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> cells) {
        if (onAcc::warp::lane(acc) != 0) return;
        for (int i = 0; i < 20; ++i) {
            while (onAcc::atomicExch(acc, &cells[0], 1, order::acquire) == 1) {}
            ++cells[1];
            onAcc::atomicStore(acc, &cells[0], 0, order::release);
        }
    };
    ThreadSpec const spec{.blocks = 10, .threads = 3 * queue.device().properties().warpSize};
    EXPECT_EQ(after(queue, spec, std::vector(2, 0U), kernel)[1], 600U);
}

} // namespace test
