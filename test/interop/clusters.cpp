// Atomics on the shared memory of another block, through a pointer that CUDA has mapped.
#include "atomic/call.hpp"

namespace test {

template <class T>
CRIA_FN_ACC T* inFirstBlock(T* own) {
    CRIA_IF_TARGET(CRIA_PROVIDES_SM_90, (return static_cast<T*>(__cluster_map_shared_rank(own, 0));), (return own;))
}

bool hasClusters(Queue const& queue) {
    auto const kernel = [] CRIA_FN_ACC(Acc const& /*acc*/, View<int> has) { has[0] = CRIA_PROVIDES_SM_90; };
    return after(queue, ThreadSpec{}, std::vector{0}, kernel)[0] != 0;
}

template <class T, class Atomic>
struct HammerFirstBlock {
    CRIA_FN_ACC void operator()(Acc const& acc, Trial trial) const {
        View<unsigned> const own = onAcc::dynamicShared<unsigned>(acc);
        copyTogether(acc, own, trial.memory);
        onAcc::sync(acc, scope::cluster);
        hammer<T, Atomic>(acc, inFirstBlock(own.data()), trial.updates);
        onAcc::sync(acc, scope::cluster);
        if (acc.blockIndex() == 0) copyTogether(acc, trial.memory, own);
    }
};

template <class T, Op Name, class... Tags>
void tryInCluster(Queue const& queue) {
    using Atomic = Call<Name, T, scope::Cluster, Tags...>;
    Subject subject = Atomic::subject(std::to_string(sizeof(T)) + " bytes");
    subject.launch = [](Queue const& on, ThreadSpec const& spec, Trial const& trial) {
        on.enqueue(
            ThreadSpec{.blocks = 4, .threads = spec.threads, .sharedBytes = spec.sharedBytes, .clusterBlocks = 4},
            HammerFirstBlock<T, Atomic>{}, trial);
    };
    tryOut(queue, subject);
}

template <class T, Op... Names>
void tryEachInCluster(Queue const& queue) {
    (tryInCluster<T, Names>(queue), ...);
}

DEVICE_TEST(Interop, AtomicsReachAnotherBlocksSharedMemory) {
    if (!hasClusters(queue)) GTEST_SKIP() << "this target has no clusters";
    tryEachInCluster<std::uint32_t, Op::add, Op::min, Op::bitAnd, Op::exch, Op::inc, Op::cas>(queue);
    tryEachInCluster<std::uint64_t, Op::add, Op::min, Op::bitXor, Op::exch, Op::cas>(queue);
    tryEachInCluster<std::uint8_t, Op::bitOr, Op::add>(queue);
    tryEachInCluster<float, Op::add, Op::max>(queue);
    tryEachInCluster<double, Op::add, Op::max>(queue);
    tryInCluster<Half, Op::add, order::AcqRel>(queue);
    tryInCluster<int, Op::max, hint::Contended, hint::DeviceMemory>(queue);
}

struct Tallies {
    Pack<float, 4> floats;
    Pack<Half, 2> halves;
};

DEVICE_TEST(Interop, PacksAddUpInAnotherBlocksSharedMemory) {
    if (!hasClusters(queue)) GTEST_SKIP() << "this target has no clusters";
    auto const kernel = [] CRIA_FN_ACC(Acc const& acc, View<Tallies> results) {
        auto* const own = onAcc::shared<Tallies>(acc);
        if (acc.threadIndex() == 0) *own = {};
        onAcc::sync(acc, scope::cluster);
        onAcc::atomicAdd(acc, &inFirstBlock(own)->floats, {1, 2, 3, 4}, scope::cluster);
        onAcc::atomicAdd(acc, &inFirstBlock(own)->halves, {Half{1}, Half{2}}, scope::cluster);
        onAcc::sync(acc, scope::cluster);
        if (acc.globalIndex() == 0) results[0] = *own;
    };
    ThreadSpec const spec{.blocks = 4, .threads = 100, .clusterBlocks = 4};
    auto const [floats, halves] = after(queue, spec, std::vector<Tallies>(1), kernel)[0];
    EXPECT_EQ((std::vector<float>{floats[0], floats[3], halves[0], halves[1]}),
              (std::vector<float>{400, 1600, 400, 800}));
}

} // namespace test
