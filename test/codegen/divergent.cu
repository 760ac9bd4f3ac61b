// Lanes take different atomics and warp operations, in functions that are not inlined and are called from a loop.
using cria::onAcc::Acc;

template <class T, class... Hint>
__device__ T combine(Acc const& acc, T* cell, T value, unsigned choice, Hint... hint) {
    if (choice % 3 == 0) return onAcc::atomicAdd(acc, cell, value, hint...);
    if (choice % 3 == 1) return onAcc::atomicMin(acc, cell, value, hint...);
    return onAcc::atomicMax(acc, cell, value, hint...);
}

template <class T>
__noinline__ __device__ T update(Acc const& acc, T* cell, T value, unsigned choice) {
    if (choice == 7) return onAcc::atomicMul(acc, cell, value, order::acqRel);
    if (choice == 8) return onAcc::atomicUpdate(acc, cell, [=](T old) { return old < value ? old : T{}; });
    return choice < 3 ? combine(acc, cell, value, choice, hint::contended) : combine(acc, cell, value, choice);
}

/// The user's own mask, from a vote.
__noinline__ __device__ unsigned amongVoters(Acc const& acc, unsigned* cell, unsigned value, unsigned choice) {
    LaneMask const voters = onAcc::warp::ballot(acc, choice < 3);
    if (choice >= 3) return 0;
    while (onAcc::atomicAdd(acc, cell, 1) % 4 != choice) {}
    onAcc::sync(acc, scope::warp, voters);
    return onAcc::warp::reduce(acc, value, operation::Max{}, voters) + onAcc::warp::shflUp(acc, value, 1, voters) +
           onAcc::warp::match(acc, value, voters).count();
}

template <class T, auto Function, bool InShared>
__global__ void divergent(T* global, unsigned const* choices, T* olds) {
    auto const acc = onAcc::nativeAcc();
    T* const cells = InShared ? onAcc::shared<Pack<T, 64>>(acc)->values : global;
    for (unsigned i = threadIdx.x; choices[i] != 0; i += blockDim.x)
        olds[i] = Function(acc, cells + choices[i] / 16, olds[i], choices[i] % 16);
}

template __global__ void divergent<f32, update<f32>, false>(f32*, unsigned const*, f32*);
template __global__ void divergent<f16, update<f16>, false>(f16*, unsigned const*, f16*);
template __global__ void divergent<u16, update<u16>, true>(u16*, unsigned const*, u16*);
template __global__ void divergent<u32, amongVoters, false>(u32*, unsigned const*, u32*);

/// With -rdc, ptxas trusts every mask in a function that nothing but itself calls.
__noinline__ __device__ f16 divergentRecursion(Acc const& acc, f16* cell, f16 value, unsigned choice) {
    if (choice > 8) return f16{divergentRecursion(acc, cell + 1, value, choice / 2) * value + 1};
    return choice < 3 ? combine(acc, cell, value, choice, hint::contended) : combine(acc, cell, value, choice);
}
