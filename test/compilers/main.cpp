#include "everything.hpp"

CRIA_CONSTANT(factor, 3);
CRIA_GLOBAL(total, 0);

/// The features that come with inline assembly or a vendor's builtin of their own.
struct Ported {
    using LargeShared = cria::onAcc::Barrier<cria::scope::Cluster>;

    CRIA_FN_ACC void operator()(cria::onAcc::Acc const& acc, int* one) const {
        using namespace cria;
        auto* const barrier = onAcc::largeShared<LargeShared>(acc);
        if (acc.threadIndex() == 0) barrier->init(acc, 32);
        onAcc::storeStreaming(acc, one + acc.threadIndex(), static_cast<int>(math::fast::exp(0.1F)));
        onAcc::sync(acc, scope::cluster);
        onAcc::mapShared(acc, barrier, 0)->arrive(acc);
        barrier->waitParity(acc, 0);
        int const sum = onAcc::warp::tile<8>(acc).reduce(onAcc::loadStreaming(acc, one + acc.threadIndex()));
        onAcc::atomicAdd(acc, &onAcc::valueOf(acc, total), sum * onAcc::valueOf(acc, factor));
        if (sum != 8) onAcc::print(acc, "the sum is ", sum);
    }
};

int main() {
    constexpr int skipped = 77;
    if (cria::onHost::deviceCount() == 0) return skipped;
    cria::onHost::Queue const queue{cria::onHost::Device{}};
    auto const ones = cria::onHost::alloc<int>(queue, 32);
    queue.enqueue({.threads = 32}, Ported{}, ones.data());
    return cria::onHost::valueOf(queue, total) == 32 * 8 * 3 && sumsOnes<0>(queue) && sumsOnesElsewhere(queue) ? 0 : 1;
}
