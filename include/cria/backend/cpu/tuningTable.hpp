#pragma once

#include <cria/backend/tuningTable.hpp>

// A core runs whole blocks, so an algorithm's block is one thread with a long run of items, and each core gets one.
// Measured on two cores of an AMD EPYC, with the benchmarks under cpu/.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables {

// A tile stays in the L1 cache between its two passes.
template <class T, class Target>
struct Tuning<tuning::Tile, T, Target> : PortableTuning<tuning::Tile, T> {
    static constexpr unsigned threads = 1, bytesPerThread = 32 << 10;
};

template <class T, class Target>
struct Tuning<tuning::Partition, T, Target> : PortableTuning<tuning::Partition, T> {
    static constexpr unsigned threads = 1, bytesPerThread = 16 << 10;
};

template <class T, class Target>
struct Tuning<tuning::Segments, T, Target> : PortableTuning<tuning::Segments, T> {
    static constexpr unsigned threads = 1, bytesPerThread = 32 << 10, piecesAtOnce = 1;
};

// Each further block costs every barrier a switch for each of its threads.
template <class Target>
struct Tuning<tuning::GridBarrier, void, Target> : PortableTuning<tuning::GridBarrier> {
    static constexpr std::size_t usefulPerMultiprocessor = 1;
};

template <class Target>
struct Tuning<tuning::Steps, void, Target> : PortableTuning<tuning::Steps> {
    static constexpr unsigned threads = 1;
    static constexpr std::size_t leastSteps = 1024, blocksPerMultiprocessor = 8;
};

template <class T, class Target>
struct Tuning<tuning::Reduce, T, Target> : PortableTuning<tuning::Reduce, T> {
    static constexpr unsigned threads = 1, run = 4096;
    static constexpr std::size_t blocksPerMultiprocessor = 1, tilesPerMultiprocessor = 1;
};

template <class T, class Target>
struct Tuning<tuning::Generate, T, Target> : PortableTuning<tuning::Generate, T> {
    static constexpr unsigned leastItems = 1024;
};

// The gap keeps two cores' bins out of one cache line.
template <class T, class Target>
struct Tuning<tuning::Scatter, T, Target> : PortableTuning<tuning::Scatter, T> {
    static constexpr unsigned directThreads = 1, delay = 16;
    static constexpr std::size_t directBlocksPerMultiprocessor = 1;
    static constexpr std::size_t ownBytes = 32 << 20, gapCells = 128;
};

// A run's bins take 32 KiB.
template <class T, class Target>
struct Tuning<tuning::ExactSum, T, Target> : PortableTuning<tuning::ExactSum, T> {
    static constexpr unsigned threads = 1, run = sizeof(T) == 4 ? 8 : 1;
    static constexpr std::size_t blocksPerMultiprocessor = 1;
};

// A tile's keys stay in the L2 cache between being counted and being moved.
template <class T, class Target>
struct Tuning<tuning::RadixSort, T, Target> : PortableTuning<tuning::RadixSort, T> {
    static constexpr unsigned threads = 1, rows = 1 << 15, shortRows = rows;
};

template <class T, class Target>
struct Tuning<tuning::MergeSort, T, Target> : PortableTuning<tuning::MergeSort, T> {
    static constexpr unsigned threads = 1, items = 1 << 13;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables
