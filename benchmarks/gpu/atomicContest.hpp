#pragma once

#include "gpu/native.hpp"

// Both sides run the same loop in the same shape. Only the update differs.
namespace bench {

enum class Form { plain, usedResult, rising, inShared };

struct Spread {
    unsigned updates, cells;
};

template <class T, Form Kind>
__device__ T operandOf(unsigned i) {
    if constexpr (Kind == Form::rising) return static_cast<T>(i);
    // Sums of halves have to keep changing, or a loop that leaves early would have nothing to do.
    else if constexpr (std::is_same_v<T, Half>) return Half{(scramble(i) >> 29 & 1U) != 0 ? 1.0F : -1.0F};
    else if constexpr (std::is_floating_point_v<T>) return static_cast<T>(scramble(~i) >> 8) * T{0x1p-24};
    else if constexpr (std::is_integral_v<T>) return static_cast<T>(scramble(~i) | 1U);
    else return T{1, 2, 3, 4};
}

template <class T, Form Kind, class Update>
__device__ void updateAll(T* global, Spread spread, unsigned* sink, Update update) {
    T* cells = global;
    if constexpr (Kind == Form::inShared) {
        __shared__ uint4 local[1024 * sizeof(T) / 16];
        for (unsigned i = threadIdx.x; i < sizeof local / 16; i += blockDim.x) local[i] = {0, 0, 0, 0};
        cells = reinterpret_cast<T*>(local);
        __syncthreads();
    }
    unsigned used = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < spread.updates; i += gridDim.x * blockDim.x) {
        [[maybe_unused]] T const old = update(cells + (scramble(i) & (spread.cells - 1)), operandOf<T, Kind>(i));
        if constexpr (Kind == Form::usedResult) used += static_cast<unsigned>(old);
    }
    if constexpr (Kind == Form::inShared) {
        __syncthreads();
        used = *reinterpret_cast<unsigned*>(cells);
    }
    if (used == 0x1234'5678) *sink = used;
}

template <class T, Form Kind, class Theirs>
__global__ void updateByHand(T* cells, Spread spread, unsigned* sink) {
    updateAll<T, Kind>(cells, spread, sink, Theirs{});
}

template <class T, Form Kind, class Ours>
struct UpdateWithCria {
    CRIA_FN_ACC void operator()(Acc const& acc, T* cells, Spread spread, unsigned* sink) const {
        updateAll<T, Kind>(cells, spread, sink, [&](T* cell, T operand) { return Ours{}(acc, cell, operand); });
    }
};

template <class Op, class... Hints>
struct WithCria {
    template <class T>
    CRIA_FN_ACC T operator()(Acc const& acc, T* cell, T operand) const {
        return onAcc::atomicOp<Op>(acc, cell, operand, Hints{}...);
    }
};

/// Keeps the GPU busy until the host has enqueued what is timed, so that a short run does not include its launch.
template <class = void>
__global__ void idle() {
    for (long long const start = clock64(); clock64() - start < 100'000;) {}
}

struct Goals {
    double at[4];                            ///< for 1, 16, 1024 and 2^20 cells
    unsigned updatesLog2[4]{24, 24, 24, 24}; ///< fewer where a baseline would take minutes
};

template <class T, Form Kind, class Ours, class... Theirs>
void compareAtomics(std::string const& name, Goals goals) {
    unsigned const cellCounts[] = {1, 16, 1024, 1U << 20};
    for (std::size_t column = 0; column < (Kind == Form::inShared ? 3 : 4); ++column) {
        // Shared memory needs more work than that to outlast the launch.
        Spread const spread{(Kind == Form::inShared && goals.updatesLog2[column] == 24 ? 8U : 1U)
                                << goals.updatesLog2[column],
                            cellCounts[column]};
        char const* const forms[] = {"", ", used", ", rising", ", shared"};
        compare("atomic/" + name + forms[static_cast<int>(Kind)] + "/" + std::to_string(spread.cells), goals.at[column],
                [=](Queue const& queue) {
                    auto const cells = onHost::alloc<T>(queue, spread.cells);
                    auto const sink = onHost::alloc<unsigned>(queue, 1);
                    unsigned const blocks = std::min(spread.updates / 256, multiprocessors(queue) * 8);
                    auto const reset = [=] {
                        onHost::fill(queue, cells, T{});
                        launch(queue, idle<>, 1, 1);
                    };
                    auto const ours = [=] {
                        queue.enqueue(ThreadSpec{.blocks = blocks, .threads = 256}, UpdateWithCria<T, Kind, Ours>{},
                                      cells.data(), spread, sink.data());
                    };
                    auto const theirs = [=](auto kernel) {
                        return onQueue(
                            queue, [=] { launch(queue, kernel, blocks, 256, cells.data(), spread, sink.data()); },
                            reset);
                    };
                    return Contest{
                        1e-9 * spread.updates,
                        "G updates/s",
                        onQueue(queue, ours, reset),
                        {{Theirs::name, theirs(updateByHand<T, Kind, Theirs>)}...},
                        Kind == Form::inShared || (spread.cells >= 1024 && goals.updatesLog2[column] == 24) ? 9 : 3};
                });
    }
}

} // namespace bench
