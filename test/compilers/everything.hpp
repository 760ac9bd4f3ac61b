#pragma once

#include <cria/cria.hpp>

/// Sums `ones` into totals[0] with a little of everything, each newer feature behind its guard.
template <int Copy>
struct Everything {
    struct Shared {
        cria::Pack<int, 256> tiles[2];
        cria::onAcc::Pipeline<2> pipeline;
        int sum;
    };

    CRIA_FN_ACC void operator()(cria::onAcc::Acc const& acc, cria::View<int const> ones,
                                cria::View<std::uint64_t> totals) const {
        using namespace cria;
        static_assert(ceilDiv(7, 2) == 4);
        auto* const shared = onAcc::shared<Shared>(acc);
        if (acc.threadIndex() == 0) shared->sum = 0;
        auto ring = shared->pipeline.start(acc);
        ring.copy(acc, shared->tiles[ring.acquire(acc)].values, &ones[acc.blockIndex() * 256], 256);
        ring.commit(acc);
        int const own = shared->tiles[ring.wait(acc)][acc.threadIndex()];
        int const sum = onAcc::warp::reduce(acc, own, operation::Add{});
        if (onAcc::warp::match(acc, own).first() == onAcc::warp::lane(acc))
            onAcc::atomicAdd(acc, &shared->sum, sum, scope::block);
        onAcc::sync(acc, scope::cluster);
        if (acc.threadIndex() != 0) return;

        onAcc::atomicAdd(acc, totals.data(), shared->sum, order::acqRel);
        onAcc::atomicAdd(acc, reinterpret_cast<std::uint16_t*>(&totals[1]), 1);
        [[maybe_unused]] auto* const wide = reinterpret_cast<Pack<std::uint64_t, 2>*>(&totals[2]);
        CRIA_DISPATCH_TARGET(CRIA_PROVIDES_SM_90, (onAcc::atomicExch(acc, wide, {90, 90});), CRIA_PROVIDES_SM_80,
                             (onAcc::atomicStore(acc, &totals[2], __reduce_add_sync(1, 80U));), CRIA_PROVIDES_SM_70,
                             (__nanosleep(1); onAcc::atomicStore(acc, &totals[2], 70);))
        if constexpr (target::current.provides(target::sm90)) onAcc::atomicLoad(acc, wide);
    }
};

template <int Copy>
bool sumsOnes(cria::onHost::Queue const& queue) {
    using namespace cria;
    auto const ones = onHost::alloc<int>(queue, 1 << 20);
    auto const totals = onHost::alloc<std::uint64_t>(queue, 4);
    onHost::fill(queue, ones, 1);
    onHost::fill(queue, totals, 0);
    queue.enqueue(onHost::ThreadSpec{.blocks = 4096, .threads = 256}, Everything<Copy>{}, ones, totals);
    auto const result = onHost::download(queue, totals);
    return result[0] == 1'048'576 && result[1] == 4096;
}

bool sumsOnesElsewhere(cria::onHost::Queue const& queue);
