#include "gpu/native.hpp"

#if defined(CRIA_BACKEND_CUDA)
#include <cooperative_groups.h>
#include <cuda/barrier>
#else
#include <hip/hip_cooperative_groups.h>
#endif

namespace bench {

constexpr int meetings = 2000;

struct SyncDevice {
    CRIA_FN_ACC void operator()(Acc const& acc, int count) const {
        for (int i = 0; i < count; ++i) onAcc::sync(acc, scope::device);
    }
};

__global__ void syncGridByHand(int count) {
    auto const grid = cooperative_groups::this_grid();
    for (int i = 0; i < count; ++i) grid.sync();
}

Contest deviceSync(Queue const& queue, unsigned blocksEach) {
    ThreadSpec spec{.threads = 256, .cooperative = true};
    spec.blocks = std::min<std::size_t>(blocksEach * multiprocessors(queue),
                                        onHost::maxCooperativeBlocks(queue.device(), spec, SyncDevice{}, meetings));
    auto const theirs = [=] {
        int count = meetings;
        void* arguments[] = {&count};
        dim3 const blocks{static_cast<unsigned>(spec.blocks)};
#if defined(CRIA_BACKEND_CUDA)
        bool const launched = cudaLaunchCooperativeKernel(syncGridByHand, blocks, dim3{256}, arguments, 0,
                                                          queue.nativeHandle()) == cudaSuccess;
#else
        bool const launched = hipLaunchCooperativeKernel(syncGridByHand, blocks, dim3{256}, arguments, 0,
                                                         queue.nativeHandle()) == hipSuccess;
#endif
        if (!launched) throw Error{"a baseline's launch was refused"};
    };
    return {1e-6 * meetings,
            "million/s",
            onQueue(queue, [=] { queue.enqueue(spec, SyncDevice{}, meetings); }),
            {{"cooperative groups", onQueue(queue, theirs)}}};
}

struct SplitRoundTrips {
    CRIA_FN_ACC void operator()(Acc const& acc, int count) const {
        auto* const barrier = onAcc::shared<onAcc::Barrier<scope::Block>>(acc);
        if (acc.threadIndex() == 0) barrier->init(acc, acc.threadsPerBlock());
        onAcc::sync(acc, scope::block);
        for (int i = 0; i < count; ++i) barrier->wait(acc, barrier->arrive(acc));
    }
};

__global__ void splitRoundTripsByHand(int count) {
#if defined(CRIA_BACKEND_CUDA)
    using Barrier = cuda::barrier<cuda::thread_scope_block>;
    __shared__ std::uint64_t storage;
    auto* const barrier = reinterpret_cast<Barrier*>(&storage);
    if (threadIdx.x == 0) init(barrier, blockDim.x);
    __syncthreads();
    for (int i = 0; i < count; ++i) barrier->wait(barrier->arrive());
#else
    for (int i = 0; i < count; ++i) __syncthreads();
#endif
}

Contest splitBarrier(Queue const& queue, unsigned threads) {
    unsigned const blocks = multiprocessors(queue);
    char const* const baseline = std::string{backendName} == "cuda" ? "cuda::barrier" : "__syncthreads";
    return {
        1e-6 * meetings * 10,
        "million/s",
        onQueue(
            queue,
            [=] { queue.enqueue(ThreadSpec{.blocks = blocks, .threads = threads}, SplitRoundTrips{}, meetings * 10); }),
        {{baseline, onQueue(queue, [=] { launch(queue, splitRoundTripsByHand, blocks, threads, meetings * 10); })}}};
}

/// Each phase copies 16 bytes for each thread from a buffer that stays in the cache.
template <bool NoInc>
struct TiedCopies {
    struct Shared {
        Pack<float, 4> slots[256];
        onAcc::Barrier<scope::Block> barrier;
    };

    CRIA_FN_ACC void operator()(Acc const& acc, View<Pack<float, 4> const> source) const {
        auto* const shared = onAcc::shared<Shared>(acc);
        if (acc.threadIndex() == 0) shared->barrier.init(acc, 256);
        onAcc::sync(acc, scope::block);
        for (unsigned phase = 0; phase < meetings; ++phase) {
            onAcc::memcpyAsync(acc, &shared->slots[acc.threadIndex()], &source[acc.globalIndex()], 1);
            if constexpr (NoInc) {
                shared->barrier.arriveOnCopiesNoInc(acc);
            } else {
                shared->barrier.arriveOnCopies(acc);
                shared->barrier.arrive(acc);
            }
            shared->barrier.waitParity(acc, phase % 2);
        }
    }
};

Contest noInc(Queue const& queue, unsigned blocksEach) {
    ThreadSpec const spec{.blocks = blocksEach * multiprocessors(queue), .threads = 256};
    auto const source = randomBuffer<float>(queue, 4 * spec.blocks * spec.threads, 100);
    auto const with = [=](auto kernel) {
        return onQueue(queue, [=] { queue.enqueue(spec, kernel, asPacks<4>(source.view())); });
    };
    return {1e-6 * meetings,
            "million phases/s",
            with(TiedCopies<true>{}),
            {{"the double arrival", with(TiedCopies<false>{})}}};
}

Cases const barrierCases{[] {
    for (unsigned const each : {1U, 4U, 8U})
        compare("barrier/device sync, blocks per SM/" + std::to_string(each), 1,
                [=](Queue const& queue) { return deviceSync(queue, each); });
    for (unsigned const threads : {64U, 256U, 1024U})
        compare("barrier/split round trip, threads/" + std::to_string(threads), 1,
                [=](Queue const& queue) { return splitBarrier(queue, threads); });
    for (unsigned const each : {1U, 8U})
        compare("barrier/NoInc, blocks per SM/" + std::to_string(each), 0,
                [=](Queue const& queue) { return noInc(queue, each); });
}};

} // namespace bench
