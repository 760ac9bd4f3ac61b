#include "common/driver.hpp"
#include "cpu/kernelCalls.hpp"

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

KernelCalls const kernelCalls{cpu::runBlocks};

KernelLimits limitsOf(KernelInfo& /*kernel*/, int device) {
    return {propertiesOf(device).maxThreadsPerBlock, 0, propertiesOf(device).maxClusterBlocks};
}

Shape shapeOfCover(KernelInfo& kernel, int /*device*/, Shape const& cover) { return cpu::coverShape(cover, kernel); }

/// Every thread of a cooperative launch needs a stack at once. Otherwise a core has one cluster.
Occupancy occupancyOf(KernelInfo& /*kernel*/, int device, Shape const& shape) {
    std::size_t const blocks = shape.cooperative ? std::min<std::size_t>(16384 / shape.threads.product(), 256)
                                                 : propertiesOf(device).multiprocessors * shape.clusterBlocks;
    std::size_t const inClusters = blocks - blocks % shape.clusterBlocks;
    return {inClusters, inClusters};
}

void* addressOfVariable(int /*device*/, KernelCalls const& /*calls*/, void* symbol) { return symbol; }

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
