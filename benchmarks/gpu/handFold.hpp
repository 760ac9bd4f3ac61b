#pragma once

#include "gpu/atomicContest.hpp"

// What a CUDA programmer writes for a hot sum: the lanes that aim at one cell add up, and one of them calls `update`.
namespace bench {

/// A tree of shuffles and the hardware's reduction give no old value. A scan does.
enum class Fold { tree, reduction, scan };

#if CRIA_PROVIDES_SM_80
template <Fold Method, class T, class Update>
__device__ T foldByHand(T* cell, T operand, Update update) {
    unsigned const active = __activemask();
    unsigned const lane = threadIdx.x % 32;
    // The low half of an address tells the benchmark's cells apart.
    unsigned const peers = __match_any_sync(active, static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(cell)));
    unsigned const earlier = peers & ((1U << lane) - 1);
    auto sum = +operand;
    if constexpr (Method == Fold::scan) {
        for (int previous = 31 - __clz(static_cast<int>(earlier)); __any_sync(active, previous >= 0);) {
            auto const theirs = __shfl_sync(active, sum, previous);
            int const further = __shfl_sync(active, previous, previous);
            if (previous < 0) continue;
            sum += theirs;
            previous = further;
        }
        int const last = 31 - __clz(static_cast<int>(peers));
        decltype(sum) old = 0;
        if (static_cast<int>(lane) == last) old = update(cell, static_cast<T>(sum));
        return static_cast<T>(__shfl_sync(active, old, last) + sum - operand);
    } else {
        if constexpr (Method == Fold::reduction) {
            sum = __reduce_add_sync(peers, sum);
        } else {
            int rank = __popc(earlier);
            for (unsigned later = peers & ~1U << lane; __any_sync(active, later != 0); rank /= 2) {
                auto const theirs = __shfl_sync(active, sum, __ffs(static_cast<int>(later)) - 1);
                if (later != 0) sum += theirs;
                later &= __ballot_sync(active, (rank & 1) == 0);
            }
        }
        if (earlier == 0) update(cell, static_cast<T>(sum));
        __syncwarp(active); // or the lanes drift apart, and have nothing left to fold
        return operand;
    }
}
#endif

template <Fold Method, class Update>
struct HandFold {
    static constexpr char const* name = Method == Fold::tree        ? "a warp fold by shuffles"
                                        : Method == Fold::reduction ? "a warp fold by __reduce_add_sync"
                                                                    : "a warp scan by shuffles";

    template <class T>
    __device__ T operator()(T* cell, T operand) const {
        CRIA_IF_TARGET(CRIA_PROVIDES_SM_80, (return foldByHand<Method>(cell, operand, Update{});),
                       (return Update{}(cell, operand);))
    }
};

/// compareAtomics, with `Update` and the folds around it that suit the form and the type as further baselines.
template <class T, Form Kind, class Ours, class Update, class... Others>
void compareSums(std::string const& name, Goals goals) {
    using Tree = HandFold<Kind == Form::usedResult ? Fold::scan : Fold::tree, Update>;
    if constexpr (std::is_integral_v<T> && Kind != Form::usedResult)
        compareAtomics<T, Kind, Ours, Update, Tree, HandFold<Fold::reduction, Update>, Others...>(name, goals);
    else compareAtomics<T, Kind, Ours, Update, Tree, Others...>(name, goals);
}

} // namespace bench
