#include "support.hpp"

#include <array>
#include <bit>

namespace test::memory {

template <std::size_t Words>
struct UseLarge {
    using LargeShared = Pack<unsigned, Words>;

    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> errors) const {
        LargeShared& large = *onAcc::largeShared<LargeShared>(acc);
        unsigned& small = *onAcc::shared<unsigned>(acc);
        View<char> const dynamic = onAcc::dynamicShared<char>(acc);
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInBlock, Words))
            large[i] = scramble(i + acc.blockIndex());
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInBlock, dynamic.size())) dynamic[i] = 'x';
        if (acc.threadIndex() == 0) small = static_cast<unsigned>(dynamic.size());
        onAcc::sync(acc, scope::block);
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInBlock, Words))
            expect(acc, errors, large[Words - 1 - i] == scramble(Words - 1 - i + acc.blockIndex()));
        expect(acc, errors, (small == 0 || small == 131) && (small == 0 || dynamic[130] == 'x'));
    }
};

DEVICE_TEST(LargeShared, LiesBesideStaticAndDynamicMemory) {
    std::size_t const room = queue.device().properties().maxSharedBytesPerBlock;
    ThreadSpec const spec{.blocks = 3, .threads = 64, .sharedBytes = 131};
    if (room < 64'000) {
        EXPECT_ERROR(errorsIn(queue, spec, UseLarge<15'001>{}), "bytes of static shared memory");
        return;
    }
    EXPECT_EQ(errorsIn(queue, spec, UseLarge<15'001>{}), 0U);
    EXPECT_EQ(errorsIn(queue, onHost::coverBlocks(3), UseLarge<15'001>{}), 0U);
    EXPECT_ERROR(errorsIn(queue, ThreadSpec{.sharedBytes = room - 60'000}, UseLarge<15'001>{}),
                 "beside the kernel's 60");
    EXPECT_ERROR(errorsIn(queue, spec, UseLarge<70'000>{}), "bytes of static shared memory, but");
}

struct NameTooSmall : UseLarge<10> {
    using LargeShared = Pack<unsigned, 9>;
};

DEVICE_TEST(LargeShared, MustBeNamedByItsKernel) {
    auto const wrapper = [] CRIA_FN_ACC(Acc const& acc, View<unsigned> errors) { UseLarge<15'001>{}(acc, errors); };
    EXPECT_ERROR(errorsIn(queue, ThreadSpec{.threads = 64}, wrapper), "using LargeShared = T");
    EXPECT_ERROR(errorsIn(queue, ThreadSpec{}, NameTooSmall{}), "using LargeShared = T");
    EXPECT_EQ(errorsIn(queue, ThreadSpec{}, UseLarge<10>{}), 0U);
}

DEVICE_TEST(Sync, LetsALoneThreadReuseMemoryAsAnotherType) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<int> cells, unsigned same) {
        onAcc::dynamicShared<int>(acc)[0] = 1;
        onAcc::sync(acc, scope::block);
        onAcc::dynamicShared<float>(acc)[same] = 2;
        onAcc::sync(acc, scope::block);
        cells[0] = onAcc::dynamicShared<int>(acc)[0];
    };
    EXPECT_EQ(after(queue, ThreadSpec{.sharedBytes = 4}, std::vector{0}, kernel, 0U)[0], 0x4000'0000);
}

template <class T>
struct Stream {
    CRIA_FN_ACC void operator()(Acc const& acc, View<T> cells) const {
        auto& staged = (*onAcc::shared<Pack<T, 50>>(acc))[acc.threadIndex()];
        onAcc::storeStreaming(acc, &staged, onAcc::loadStreaming(acc, &cells[acc.threadIndex()]));
        T const own = onAcc::loadStreaming(acc, &staged);
        onAcc::sync(acc, scope::block);
        onAcc::storeStreaming(acc, &cells[49 - acc.threadIndex()], own);
        cells[50 + acc.threadIndex()] = cells[49 - acc.threadIndex()];
    }
};

template <class T>
void expectStreamed(Queue const& queue) {
    using Bytes = std::array<unsigned char, sizeof(T)>;
    std::vector<T> cells(100);
    for (std::size_t byte = 0; byte < 100 * sizeof(T); ++byte)
        reinterpret_cast<unsigned char*>(cells.data())[byte] = static_cast<unsigned char>(scramble(byte));
    auto const moved = after(queue, ThreadSpec{.threads = 50}, cells, Stream<T>{});
    for (std::size_t i = 0; i < 50; ++i) {
        EXPECT_EQ(std::bit_cast<Bytes>(moved[49 - i]), std::bit_cast<Bytes>(cells[i])) << sizeof(T);
        EXPECT_EQ(std::bit_cast<Bytes>(moved[50 + i]), std::bit_cast<Bytes>(cells[i])) << sizeof(T);
    }
}

DEVICE_TEST(Streaming, MovesAnyTypeInAnyMemory) {
    expectStreamed<Pack<char, 3>>(queue);
    expectStreamed<Half>(queue);
    expectStreamed<Pack<float, 3>>(queue);
    expectStreamed<double>(queue);
    expectStreamed<Pack<float, 8>>(queue);
}

struct Spill {
    static constexpr unsigned maxThreads = 128;

    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> cells) const {
        unsigned volatile own[100];
        for (unsigned i = 0; i < 100; ++i) own[(i + cells[0]) % 100] = i;
        (*onAcc::shared<Pack<unsigned, 1000>>(acc))[cells[1]] = own[cells[2]];
        onAcc::sync(acc, scope::block);
        cells[3] = (*onAcc::shared<Pack<unsigned, 1000>>(acc))[cells[4]];
    }
};

DEVICE_TEST(KernelProperties, TellWhatALaunchWouldTake) {
    auto const& device = queue.device().properties();
    auto const of = [&](auto shape) {
        return onHost::kernelProperties(queue.device(), shape, Spill{}, View<unsigned>{});
    };
    auto const light = of(ThreadSpec{.threads = 100});
    auto const heavy = of(ThreadSpec{.threads = 100, .sharedBytes = 40'000});
    EXPECT_EQ(light.threads, 100U);
    EXPECT_EQ(light.maxThreads, 128U);
    EXPECT_EQ(heavy.sharedBytes - light.sharedBytes, 40'000U);
    EXPECT_GE(heavy.residentBlocks, device.multiprocessors);
    EXPECT_LE(of(onHost::cover(1'000'000)).threads, 128U);
    EXPECT_ERROR(of(ThreadSpec{.threads = 129}), "kernelProperties", "maxThreads is 128");
    if (!onGpu()) {
        EXPECT_EQ(light.occupancy, 1);
        return;
    }
    EXPECT_GE(light.registers, 4U);
    EXPECT_GE(light.localBytes, 400U);
    EXPECT_EQ(light.sharedBytes, 4000U);
    EXPECT_LT(heavy.residentBlocks, light.residentBlocks);
    EXPECT_DOUBLE_EQ(heavy.occupancy, 128.0 * static_cast<double>(heavy.residentBlocks) / device.multiprocessors /
                                          device.maxThreadsPerMultiprocessor);
}

} // namespace test::memory
