#pragma once

#include <cria/backend/tuningTable.hpp>

// Measured on Hopper (H100 and H200) with the benchmarks that each row names. For other architectures they are a guess.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables {

// stream/: many waves of short-lived blocks are a twentieth faster than one wave that stays.
// loop/cover: eight rows for each thread gain 5% in three dimensions, where finding the first costs most, and lose as
// much in two. They are worth leaving half of the threads unused.
template <class Target>
struct Tuning<tuning::Cover, void, Target> : PortableTuning<tuning::Cover> {
    static constexpr std::size_t waves = 128, itemsInLine = 2, threadsPerMultiprocessor = 1024;
    static constexpr unsigned itemsInSolid = 8;
};

// hydro/step: its kernels, with 40 registers and more, gain 4% from one index. A stencil with 34 would lose 2%.
template <class Target>
struct Tuning<tuning::Loop, void, Target> : PortableTuning<tuning::Loop> {
    static constexpr std::size_t mostRegisters = 36;
};

// view/transposed: 2% for float, and 8% for double, over squares of 32 with 256 threads.
template <class T, class Target>
struct Tuning<tuning::Transpose, T, Target> : PortableTuning<tuning::Transpose, T> {
    static constexpr unsigned threads = 512;
};

// atomic/: ptxas checks a mask that it does not know before each run of shuffles, which costs Half add on one cell a
// third.
template <class Target>
struct Tuning<tuning::Lanes, void, Target> : PortableTuning<tuning::Lanes> {
    static constexpr bool wholeWarpsApart = true;
};

// atomic/. In shared memory the builtin floating add is a loop that serves one lane of a bank in each turn. One plain
// swap before it gains a tenth on 1024 cells, and folding from three meetings a sixth on 16. With fewer than eight
// attempts there, lanes reach the polling loop, drift apart, and lose up to a third.
template <class T, class Target>
struct Tuning<tuning::Combining, T, Target> : PortableTuning<tuning::Combining, T> {
    static constexpr int attemptsInShared = 11, losersToCombine = 4;
    static constexpr int attemptsInGlobal = 6, crowdToFold = sizeof(T) < 4 ? 2 : 3;
    static constexpr bool swapsFirst = true;
    static constexpr unsigned fewPeers = 12;
};

// atomic/: a swap's trip to L2 takes about 0.4 us.
template <class Target>
struct Tuning<tuning::Turnstile, void, Target> : PortableTuning<tuning::Turnstile> {
    static constexpr int window = 10;
    static constexpr unsigned swapNanoseconds = 400;
};

// algo/scan and algo/copyIf: tiles of 44 KiB keep more of the input in flight than those of 28, and gain 7% and 9%.
template <class T, class Target>
struct Tuning<tuning::Tile, T, Target> : PortableTuning<tuning::Tile, T> {
    static constexpr unsigned threads = sizeof(T) <= 8 ? 256 : PortableTuning<tuning::Tile, T>::threads;
    static constexpr unsigned bytesPerThread = (sizeof(T) <= 8 ? 11 : 21) * 16;
};

// algo/argMin: one wave gains 1%, and costs algo/reduce half as much.
template <class T, class Target>
struct Tuning<tuning::Reduce, T, Target> : PortableTuning<tuning::Reduce, T> {
    static constexpr std::size_t blocksPerMultiprocessor = 8;
};

// algo/histogram and algo/scatter: up to 3%. What shared memory leaves free is the L1 cache.
template <class T, class Target>
struct Tuning<tuning::Scatter, T, Target> : PortableTuning<tuning::Scatter, T> {
    static constexpr std::size_t directBlocksPerMultiprocessor = 32, eighthsForCopies = 5;
};

// algo/exactSum: the blocks gain 1% for float and 7% for double, and the longer run 7%.
template <class T, class Target>
struct Tuning<tuning::ExactSum, T, Target> : PortableTuning<tuning::ExactSum, T> {
    static constexpr unsigned run = sizeof(T) == 4 ? 8 : 16;
    static constexpr std::size_t blocksPerMultiprocessor = 32;
};

// segments/lowerBound: 3% among 2^24 keys.
template <class Target>
struct Tuning<tuning::Steps, void, Target> : PortableTuning<tuning::Steps> {
    static constexpr std::size_t blocksPerMultiprocessor = 128;
};

// It fills the static shared memory. No other size was timed.
template <class T, class Target>
struct Tuning<tuning::Partition, T, Target> : PortableTuning<tuning::Partition, T> {
    static constexpr unsigned bytesPerThread = 11 * 16;
};

// sort/: two blocks of 512 threads gain a fifth over three of 256, and 20 rows of pairs 4% over 17.
template <class T, class Target>
struct Tuning<tuning::RadixSort, T, Target> : PortableTuning<tuning::RadixSort, T> {
    static constexpr unsigned threads = 512;
    static constexpr unsigned rows = !PortableTuning<tuning::RadixSort, T>::narrow ? 11 : T::valueBytes == 0 ? 22 : 20;
};

// It fills the registers. No other size was timed.
template <class T, class Target>
struct Tuning<tuning::MergeSort, T, Target> : PortableTuning<tuning::MergeSort, T> {
    using Portable = PortableTuning<tuning::MergeSort, T>;
    static constexpr unsigned items = Portable::widest <= 4 ? 15 : Portable::items;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables
