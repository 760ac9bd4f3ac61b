#include "gpu/native.hpp"
#include "keys.hpp"

#include <cuda/std/complex>
#include <cuda_fp16.h>

namespace bench {

constexpr unsigned numberBlocks = 1 << 16, numberThreads = 256;
constexpr std::size_t numberItems = std::size_t{numberBlocks} * numberThreads;

// Each thread repeats a step on its own value. With one turn the memory is the limit, and with many the arithmetic.

struct alignas(16) FourPairs {
    __half2 of[4];
};

__device__ inline Pack<Half, 8> step(Pack<Half, 8> x, Pack<Half, 8> by) { return math::fma(x, by, by) * by; }
__device__ inline FourPairs step(FourPairs x, FourPairs const& by) {
    for (int i = 0; i < 4; ++i) x.of[i] = __hmul2_rn(__hfma2(x.of[i], by.of[i], by.of[i]), by.of[i]);
    return x;
}

template <class Complex>
__device__ Complex step(Complex z, Complex by) {
    return z * by;
}

template <class T>
__global__ void repeatStep(T const* __restrict__ in, T* __restrict__ out, int turns) {
    T const by = in[firstIndex()];
    T value = by;
    CRIA_UNROLL(8)
    for (int turn = 0; turn < turns; ++turn) value = step(value, by);
    out[firstIndex()] = value;
}

template <class Ours, class Theirs>
void compareSteps(std::string const& name, char const* baseline) {
    for (int const turns : {1, 256}) {
        compare("numbers/" + name + "/" + std::to_string(turns), 0.98, [=](Queue const& queue) -> Contest {
            // As halves, floats and doubles alike, these bytes are less than 1.
            auto const in = onHost::alloc<char>(queue, numberItems * sizeof(Ours));
            auto const out = onHost::alloc<char>(queue, in.size());
            onHost::fill(queue, in, 0x38);
            auto const timed = [&]<class T>(T const* from) {
                return onQueue(queue, [=, keptAlive = in] {
                    launch(queue, repeatStep<T>, numberBlocks, numberThreads, from, reinterpret_cast<T*>(out.data()),
                           turns);
                });
            };
            return {1e-9 * numberItems * turns,
                    "G steps/s",
                    timed(reinterpret_cast<Ours const*>(in.data())),
                    {{baseline, timed(reinterpret_cast<Theirs const*>(in.data()))}}};
        });
    }
}

template <class Cell>
__global__ void deposit(unsigned const* __restrict__ keys, double const* __restrict__ terms, Cell* cells) {
    std::size_t const i = firstIndex();
    if constexpr (std::is_same_v<Cell, double>) atomicAdd(cells + keys[i], terms[i] * 0.001 - 0.5);
    else onAcc::atomicAdd(onAcc::nativeAcc(), cells + keys[i], terms[i] * 0.001 - 0.5);
}

template <class Cell>
Timed depositing(Queue const& queue, unsigned cellCount) {
    auto const keys = makeKeys(queue, numberItems, cellCount, Keys::uniform);
    auto const terms = randomBuffer<double>(queue, numberItems, 1000);
    auto const cells = onHost::alloc<Cell>(queue, cellCount);
    onHost::fill(queue, cells, Cell{});
    return onQueue(queue, [=] {
        launch(queue, deposit<Cell>, numberBlocks, numberThreads, keys.data(), terms.data(), cells.data());
    });
}

template <class Baseline>
void compareDeposits(char const* baseline, double goal) {
    for (unsigned const cells : {1U << 12, 1U << 20}) {
        compare(std::string{"numbers/FixedSum beside "} + baseline + "/" + std::to_string(cells), goal,
                [=](Queue const& queue) -> Contest {
                    return {1e-9 * numberItems,
                            "G terms/s",
                            depositing<FixedSum<-52>>(queue, cells),
                            {{baseline, depositing<Baseline>(queue, cells)}}};
                });
    }
}

Cases const numberCases{[] {
    compareSteps<Pack<Half, 8>, FourPairs>("Pack of halves", "__half2");
    compareSteps<math::Complex<float>, cuda::std::complex<float>>("Complex f32", "cuda::std::complex");
    compareSteps<math::Complex<double>, cuda::std::complex<double>>("Complex f64", "cuda::std::complex");
    compareDeposits<double>("double", 0.5);
    compareDeposits<ExactSum<double>>("ExactSum", 3);
}};

} // namespace bench
