#include "gpu/kernelFacts.hpp"

#include "common/driver.hpp"
#include "gpu/amdOccupancy.hpp"

#include <cria/backend/tuning.hpp>

#include <algorithm>
#include <atomic>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {
namespace gpu {
namespace {

using Tuning = tables::Tuned<tables::tuning::Cover>;

/// What the vendor says of a kernel on one device. It is asked once, so that a launch makes only one call.
struct KernelFacts {
    KernelLimits limits;
    std::size_t coverThreads, coverResident;
    void* function;
};

struct FactsList {
    int device;
    KernelFacts facts;
    void* next;
};

std::size_t reportedResident(KernelInfo const& kernel, LaunchConfig const& config,
                             onHost::DeviceProperties const& device) {
    std::size_t blocks = 0;
    check("enqueue", "the query for occupancy", kernel.calls->resident(config, device.multiprocessors, blocks));
    return blocks;
}

KernelFacts inquire(KernelInfo const& kernel, onHost::DeviceProperties const& device) {
    std::string const call = join("enqueue(", nameOf(kernel), ") on ", device.architecture);
    GPU(FuncAttributes) attributes{};
    if (kernel.yardstick != nullptr) {
        check(call, GPU_PREFIX "FuncGetAttributes", kernel.calls->getAttributes(&attributes, kernel.yardstick));
        if (attributes.sharedSizeBytes != kernel.kernelBytes)
            fail(call, ": a lambda's captures differ between host and device; list them by name");
    }
    check(call, GPU_PREFIX "FuncGetAttributes", kernel.calls->getAttributes(&attributes, kernel.entry));
    KernelLimits const limits{static_cast<std::size_t>(attributes.maxThreadsPerBlock), attributes.sharedSizeBytes,
                              hasClusters(attributes) ? device.maxClusterBlocks : 1,
                              static_cast<std::size_t>(attributes.numRegs), attributes.localSizeBytes};

    warnOfStaticShared(kernel, limits.staticSharedBytes);

    // NVIDIA gives a block more than 48 KiB only on request.
    auto const room = static_cast<int>(device.maxSharedBytesPerBlock - limits.staticSharedBytes);
    if (attributes.maxDynamicSharedSizeBytes < room)
        check(call, GPU_PREFIX "FuncSetAttribute", kernel.calls->allowSharedBytes(kernel.entry, room));

    std::size_t threads =
        std::min<std::size_t>(kernel.maxThreads == 0 ? Tuning::threads : kernel.maxThreads, limits.maxThreads);
    if (threads > device.warpSize) threads -= threads % device.warpSize;

    // A launch will refuse more than there is room for.
    auto const large = static_cast<unsigned>(std::min(kernel.largeSharedBytes, static_cast<std::size_t>(room)));
    std::size_t const resident =
        reportedResident(kernel, {kernel.entry, 1, static_cast<unsigned>(threads), large, 1, false}, device);
    void* function = nullptr;
    check(call, "finding the function", kernel.calls->findFunction(&function, kernel.entry));
    return {limits, threads, std::max<std::size_t>(resident, 1), function};
}

KernelFacts const& factsOf(KernelInfo& kernel, int device) {
    std::atomic_ref const head{kernel.cache};
    for (void* node = head.load(std::memory_order_acquire); node != nullptr;) {
        auto const& known = *static_cast<FactsList*>(node);
        if (known.device == device) return known.facts;
        node = known.next;
    }
    // It lives as long as the kernel. Two threads may both add one, which does no harm.
    OnDevice const onDevice{device};
    auto* const fresh = new FactsList{device, inquire(kernel, propertiesOf(device)), head.load()};
    while (!head.compare_exchange_weak(fresh->next, fresh)) {}
    return fresh->facts;
}

} // namespace

LaunchConfig configOf(KernelInfo& kernel, int device, Shape const& shape) {
    auto const dimensionsOf = [&](Vec<3, unsigned> extents) {
        return shape.kind == Shape::Kind::loop ? dim3{extents[2], extents[1], extents[0]} : dim3{extents.product()};
    };
    return {kernel.entry,
            dimensionsOf(shape.blocks),
            dimensionsOf(shape.threads),
            static_cast<unsigned>(withLargeShared(kernel, shape.sharedBytes)),
            static_cast<unsigned>(shape.clusterBlocks),
            shape.cooperative,
            factsOf(kernel, device).function};
}

} // namespace gpu

KernelLimits limitsOf(KernelInfo& kernel, int device) { return gpu::factsOf(kernel, device).limits; }

// A kernel with shared memory has something for each block to set up and write out, so its threads get many indices.
Shape shapeOfCover(KernelInfo& kernel, int device, Shape const& cover) {
    using gpu::Tuning;
    auto const& [limits, coverThreads, coverResident, function] = gpu::factsOf(kernel, device);
    bool const hasSetup = limits.staticSharedBytes + kernel.largeSharedBytes != 0 && cover.kind == Shape::Kind::cover;
    if (auto const tiled = hasSetup ? std::nullopt : LaunchRules::tiling(cover, coverThreads, propertiesOf(device)))
        return *tiled;
    std::size_t const indices = cover.blocks.product();
    std::size_t const waves =
        hasSetup ? std::clamp<std::size_t>(indices / (coverThreads * coverResident * Tuning::indicesWithSetup), 1,
                                           Tuning::wavesWithSetup)
                 : Tuning::waves;
    std::size_t const wanted =
        cover.kind == Shape::Kind::cover ? ceilDiv(indices, coverThreads * Tuning::itemsInLine) : indices;
    return LaunchRules::covering(cover, coverThreads, std::clamp(wanted, coverResident, coverResident * waves));
}

Occupancy occupancyOf(KernelInfo& kernel, int device, Shape const& shape) {
    gpu::OnDevice const onDevice{device};
    auto const& properties = propertiesOf(device);
    gpu::LaunchConfig const config = gpu::configOf(kernel, device, shape);
    std::size_t const reported = gpu::reportedResident(kernel, config, properties);
    if (config.clusterBlocks != 1) return {reported, reported};
    auto const [surely, atMost] =
        gpu::correctedOccupancy(properties.architecture, reported / properties.multiprocessors, config.threads.x,
                                limitsOf(kernel, device).staticSharedBytes + config.sharedBytes);
    return {surely * properties.multiprocessors, atMost * properties.multiprocessors};
}

void* addressOfVariable(int device, KernelCalls const& calls, void* symbol) {
    gpu::OnDevice const onDevice{device};
    void* address = nullptr;
    gpu::check("a variable", GPU_PREFIX "GetSymbolAddress", calls.findVariable(&address, symbol));
    return address;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
