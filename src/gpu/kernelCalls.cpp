#include "gpu/kernelCalls.hpp"

#include <array>

// All here has internal linkage, so no other library's copy can take its place.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {
namespace gpu {
namespace {

#if !defined(CRIA_RUNTIME_HIP)
template <class Use>
Status withClusters(LaunchConfig const& config, cudaStream_t stream, Use use) {
    std::array<cudaLaunchAttribute, 2> attributes{};
    attributes[0].id = cudaLaunchAttributeClusterDimension;
    attributes[0].val.clusterDim = {config.clusterBlocks, 1, 1};
    attributes[1].id = cudaLaunchAttributeCooperative;
    attributes[1].val.cooperative = config.cooperative ? 1 : 0;
    return use(cudaLaunchConfig_t{config.blocks, config.threads, config.sharedBytes, stream, attributes.data(), 2});
}

Status findFunction(void** function, void const* entry) {
    return cudaGetFuncBySymbol(reinterpret_cast<cudaFunction_t*>(function), entry);
}

/// It saves a twentieth of a launch. It fails where the runtime has more to do, as in a thread that has no context yet.
bool launchThroughDriver(LaunchConfig const& config, void** arguments, cudaStream_t stream) {
    using Launch = int (*)(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, cudaStream_t,
                           void**, void**);
    static auto const launch = reinterpret_cast<Launch>(driversFunction("cuLaunchKernel"));
    dim3 const blocks = config.blocks, threads = config.threads;
    return launch(config.function, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z, config.sharedBytes,
                  stream, arguments, nullptr) == 0;
}
#else
Status findFunction(void** /*function*/, void const* /*entry*/) { return hipSuccess; }
#endif

Status getAttributes(GPU(FuncAttributes) * attributes, void const* entry) {
    return GPU(FuncGetAttributes)(attributes, entry);
}

Status findVariable(void** address, void const* symbol) { return GPU(GetSymbolAddress)(address, symbol); }

Status allowSharedBytes(void const* entry, int bytes) {
    return GPU(FuncSetAttribute)(entry, GPU(FuncAttributeMaxDynamicSharedMemorySize), bytes);
}

Status launchKernel(LaunchConfig const& config, void** arguments, GPU(Stream_t) stream) {
#if !defined(CRIA_RUNTIME_HIP)
    if (config.clusterBlocks != 1)
        return withClusters(config, stream, [&](cudaLaunchConfig_t const& full) {
            return cudaLaunchKernelExC(&full, config.entry, arguments);
        });
    if (!config.cooperative && launchThroughDriver(config, arguments, stream)) return cudaSuccess;
#endif
    if (config.cooperative)
        return GPU(LaunchCooperativeKernel)(config.entry, config.blocks, config.threads, arguments, config.sharedBytes,
                                            stream);
    return GPU(LaunchKernel)(config.entry, config.blocks, config.threads, arguments, config.sharedBytes, stream);
}

Status countResident(LaunchConfig const& config, unsigned multiprocessors, std::size_t& blocks) {
    int count = 0;
#if !defined(CRIA_RUNTIME_HIP)
    if (config.clusterBlocks != 1)
        return withClusters(config, nullptr, [&](cudaLaunchConfig_t const& full) {
            Status const status = cudaOccupancyMaxActiveClusters(&count, config.entry, &full);
            blocks = static_cast<std::size_t>(count) * config.clusterBlocks;
            return status;
        });
#endif
    Status const status = GPU(OccupancyMaxActiveBlocksPerMultiprocessor)(
        &count, config.entry, static_cast<int>(config.threads.x), config.sharedBytes);
    blocks = static_cast<std::size_t>(count) * multiprocessors;
    return status;
}

} // namespace
} // namespace gpu

KernelCalls const kernelCalls{gpu::getAttributes, gpu::allowSharedBytes, gpu::findFunction,
                              gpu::launchKernel,  gpu::countResident,    gpu::findVariable};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
