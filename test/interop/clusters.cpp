// Atomics on the shared memory of another block, through a pointer that CUDA has mapped.
#include "support.hpp"

namespace test {

template <class T>
CRIA_FN_ACC T* inFirstBlock(T* own) {
    CRIA_IF_TARGET(CRIA_PROVIDES_SM_90, (return static_cast<T*>(__cluster_map_shared_rank(own, 0));), (return own;))
}

struct Tallies {
    Pack<float, 4> floats;
    Pack<Half, 2> halves;
};

DEVICE_TEST(Interop, PacksAddUpInAnotherBlocksSharedMemory) {
    if (clusterOf(queue, 4) == 1) GTEST_SKIP() << "this target has no clusters";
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
