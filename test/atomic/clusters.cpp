#include "atomic/call.hpp"

namespace test {

template <class T, class Atomic>
struct HammerFirstBlock {
    CRIA_FN_ACC void operator()(Acc const& acc, Trial trial) const {
        View<unsigned> const own = onAcc::dynamicShared<unsigned>(acc);
        copyTogether(acc, own, trial.memory);
        onAcc::sync(acc, scope::cluster);
        hammer<T, Atomic>(acc, onAcc::mapShared(acc, own.data(), 0), trial.updates);
        onAcc::sync(acc, scope::cluster);
        if (acc.blockIndex() == 0) copyTogether(acc, trial.memory, own);
    }
};

template <class T, Op Name, class... Tags>
void tryInCluster(Queue const& queue) {
    using Atomic = Call<Name, T, scope::Cluster, Tags...>;
    Subject subject = Atomic::subject(std::to_string(sizeof(T)) + " bytes");
    subject.launch = [](Queue const& on, ThreadSpec const& spec, Trial const& trial) {
        unsigned const blocks = clusterOf(on, 4);
        on.enqueue(
            ThreadSpec{
                .blocks = blocks, .threads = spec.threads, .sharedBytes = spec.sharedBytes, .clusterBlocks = blocks},
            HammerFirstBlock<T, Atomic>{}, trial);
    };
    tryOut(queue, subject);
}

template <class T, Op... Names>
void tryEachInCluster(Queue const& queue) {
    (tryInCluster<T, Names>(queue), ...);
}

DEVICE_TEST(Cluster, AtomicsReachAnotherBlocksSharedMemory) {
    tryEachInCluster<std::uint32_t, Op::add, Op::min, Op::bitAnd, Op::exch, Op::inc, Op::cas>(queue);
    tryEachInCluster<std::uint64_t, Op::add, Op::min, Op::bitXor, Op::exch, Op::cas>(queue);
    tryEachInCluster<std::uint8_t, Op::bitOr, Op::add>(queue);
    tryEachInCluster<float, Op::add, Op::max>(queue);
    tryEachInCluster<double, Op::add, Op::max>(queue);
    tryInCluster<Half, Op::add, order::AcqRel>(queue);
    tryInCluster<int, Op::max, hint::Contended, hint::DeviceMemory>(queue);
}

} // namespace test
