#include "cpu/job.hpp"

#include "common/driver.hpp"
#include "cpu/stream.hpp"
#include "cpu/worker.hpp"

#include <cria/backend/tuning.hpp>

#include <algorithm>
#include <cstdlib>
#include <omp.h>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

std::shared_ptr<Stream> createStream(int /*device*/, Priority /*priority*/) { return cpu::createHostStream(); }
std::unique_ptr<Tape> createTape(int /*device*/) { return cpu::createHostTape(); }

namespace cpu {

void leaveKernel() {}

unsigned coreCount() { return static_cast<unsigned>(omp_get_max_threads()); }

/// One-thread blocks, each within a row if rows are long enough to vectorise. A thread's share is bounded, or a float
/// that sums it would stop growing.
Shape coverShape(Shape const& cover, KernelInfo const& /*kernel*/) {
    using Tuning = tables::Tuned<tables::tuning::Cover>;
    std::size_t const cores = propertiesOf(0).multiprocessors;
    if (cover.kind == Shape::Kind::coverBlocks)
        return LaunchRules::covering(cover, 1, cores * tables::Tuned<tables::tuning::Loop>::blocksPerCore);
    std::size_t const indices = cover.blocks.product(), columns = cover.blocks[2];
    std::size_t const rows = columns >= Tuning::leastRow && indices != 0 ? indices / columns : 1;
    std::size_t const coresEach = ceilDiv(cores, rows);
    std::size_t const blocksEach = ceilDiv(indices / rows, Tuning::mostIndices * coresEach) * coresEach;
    return LaunchRules::covering(cover, 1, std::min<std::size_t>(rows * blocksEach, 1U << 31));
}

// glibc's aligned allocation asks for more than it keeps, so it never reuses a hole of the same size, and a loop that
// drops large buffers would take three times the memory. Those are aligned here.
constexpr std::size_t largeBytes = std::size_t{1} << 20, alignment = 256;

void* obtainPlain(MemoryBlock const& wanted) {
    std::size_t const bytes = wanted.bytes;
    void* data = nullptr;
    if (bytes < largeBytes)
        return posix_memalign(&data, alignment, std::max<std::size_t>(bytes, 1)) == 0 ? data : nullptr;
    auto* const start = static_cast<char*>(std::malloc(bytes + alignment));
    if (start == nullptr) return nullptr;
    data = start + alignment - reinterpret_cast<std::uintptr_t>(start) % alignment;
    static_cast<void**>(data)[-1] = start;
    return data;
}

void releasePlain(void* data, std::size_t bytes) {
    std::free(bytes < largeBytes ? data : static_cast<void**>(data)[-1]);
}

void runBlocks(Job& job) {
    std::uint64_t const width = job.grid.clusterBlocks;
    std::uint64_t const clusters = job.grid.blocks / width;
    bool const cooperative = job.grid.barrier != nullptr;
    std::atomic<std::uint64_t> claimed{0};

    // The team keeps its size from launch to launch, or OpenMP would end threads and lose their stacks.
#pragma omp parallel if (clusters > 1)
    {
        auto const rank = static_cast<std::uint64_t>(omp_get_thread_num());
        auto const cores = static_cast<std::uint64_t>(omp_get_num_threads());
        Worker& worker = Worker::ofThisThread();
        if (cooperative) {
            worker.run(job, clusters * rank / cores * width, clusters * (rank + 1) / cores * width);
        } else {
            // A core's first chunk is always the same one, which keeps its data in that core's cache.
            std::uint64_t const chunk = std::clamp<std::uint64_t>(clusters / (cores * 16), 1, 4096);
            for (std::uint64_t first = rank * chunk; first < clusters && !job.failed;
                 first = cores * chunk + claimed.fetch_add(chunk))
                for (std::uint64_t cluster = first; cluster < std::min(first + chunk, clusters); ++cluster)
                    worker.run(job, cluster * width, (cluster + 1) * width);
        }
    }
}

} // namespace cpu
} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
