#include "gpu/vendor.hpp"

#include "common/devices.hpp"
#include "gpu/mailbox.hpp"

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {
namespace gpu {

#if defined(CRIA_RUNTIME_HIP)

using Properties = hipDeviceProp_t;

bool isShuttingDown(Status status) { return status == hipErrorDeinitialized; }
bool hasClusters(hipFuncAttributes const& /*kernel*/) { return false; }
// ROCm's pool hands a freed block back to the stream that allocated it, without waiting for the stream that freed it.
bool hasMemoryPools(int /*device*/) { return false; }
Status freePinned(void* data) { return hipHostFree(data); }

// An older ROCm may run such a launch at once, and leave it out of the graph.
bool capturesCooperativeLaunches() {
#if defined(__HIP_PLATFORM_AMD__)
    return HIP_VERSION >= 70'100'000;
#else
    return true;
#endif
}

// ROCm ends a capture by recursing over the streams that have waited for each other, which a cycle makes endless.
bool capturesBranches() { return false; }
bool kernelsPrint() { return false; }

// Coherent, or the host would see a kernel's atomics only once it ends.
Status allocatePinned(void** data, std::size_t bytes) {
    return hipHostMalloc(data, bytes, hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent);
}

// A dispatch packet counts threads, not blocks, in 32 bits.
std::uint32_t maxBlocksPerLaunch(std::uint32_t threads) { return std::min(0x7fff'ffffU, 0xffff'ffffU / threads); }

// Choosing a device makes nothing on it.
bool hasContext(int /*device*/) { return true; }

Status prefetchManaged(void const* data, std::size_t bytes, int device, bool toHost, hipStream_t stream) {
    return hipMemPrefetchAsync(data, bytes, toHost ? hipCpuDeviceId : device, stream);
}

namespace {

void describeVendorParts(Properties const& from, int /*device*/, onHost::DeviceProperties& to) {
    to.maxSharedBytesPerBlock = from.sharedMemPerBlock;
#if defined(__HIP_PLATFORM_AMD__)
    // The name goes on with features, as in gfx90a:sramecc+:xnack-.
    to.architecture = from.gcnArchName;
    to.architecture = to.architecture.substr(0, to.architecture.find(':'));
    to.systemAtomicsOnPinned = from.hostNativeAtomicSupported != 0;
#else
    to.architecture = join("sm_", from.major, from.minor);
#endif
    // On AMD this says only that pages can move, not that the bus carries atomics.
    to.systemAtomicsOnManaged = to.systemAtomicsOnPinned && from.concurrentManagedAccess != 0;
}

} // namespace

#else

using Properties = cudaDeviceProp;

namespace {

int attribute(cudaDeviceAttr which, int device) {
    int value = 0;
    GPU_CALL("Device", DeviceGetAttribute, &value, which, device);
    return value;
}

} // namespace

bool isShuttingDown(Status status) { return status == cudaErrorCudartUnloading; }
// Code that the driver compiles from older PTX has no cluster barrier, whatever it runs on.
bool hasClusters(cudaFuncAttributes const& kernel) { return kernel.ptxVersion >= 90; }
bool hasMemoryPools(int device) { return attribute(cudaDevAttrMemoryPoolsSupported, device) != 0; }
bool capturesCooperativeLaunches() { return true; }
bool capturesBranches() { return true; }
bool kernelsPrint() { return true; }
Status freePinned(void* data) { return cudaFreeHost(data); }
Status allocatePinned(void** data, std::size_t bytes) {
    return cudaHostAlloc(data, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
}
std::uint32_t maxBlocksPerLaunch(std::uint32_t /*threads*/) { return 0x7fff'ffff; }

void* driversFunction(char const* name) {
    void* found = nullptr;
#if CUDART_VERSION >= 12050
    GPU_CALL("Device", GetDriverEntryPointByVersion, name, &found, 12000, cudaEnableDefault);
#else
    GPU_CALL("Device", GetDriverEntryPoint, name, &found, cudaEnableDefault);
#endif
    return found;
}

// Only the driver can tell.
bool hasContext(int device) {
    static auto const getState =
        reinterpret_cast<int (*)(int, unsigned*, int*)>(driversFunction("cuDevicePrimaryCtxGetState"));
    unsigned flags = 0;
    int active = 0;
    return getState(device, &flags, &active) != 0 || active != 0;
}

Status prefetchManaged(void const* data, std::size_t bytes, int device, bool toHost, cudaStream_t stream) {
    if (attribute(cudaDevAttrConcurrentManagedAccess, device) == 0) return cudaSuccess;
#if CUDART_VERSION >= 13000
    return cudaMemPrefetchAsync(data, bytes, {toHost ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device}, 0,
                                stream);
#else
    return cudaMemPrefetchAsync(data, bytes, toHost ? cudaCpuDeviceId : device, stream);
#endif
}

namespace {

void describeVendorParts(Properties const& from, int device, onHost::DeviceProperties& to) {
    to.architecture = join("sm_", from.major, from.minor);
    to.maxSharedBytesPerBlock = std::max(from.sharedMemPerBlock, from.sharedMemPerBlockOptin);
    to.maxClusterBlocks = attribute(cudaDevAttrClusterLaunch, device) != 0 ? 8 : 1;
    to.systemAtomicsOnManaged = from.concurrentManagedAccess != 0;
    to.systemAtomicsOnPinned = from.hostNativeAtomicSupported != 0;
}

} // namespace

#endif

std::string consume(Status status) {
    readMailbox();
    static_cast<void>(GPU(GetLastError)());
    return join(" (", GPU(GetErrorName)(status), ": ", GPU(GetErrorString)(status), ")");
}

} // namespace gpu

Devices discoverDevices() {
    Devices devices;
    int count = 0;
    if (gpu::Status const status = GPU(GetDeviceCount)(&count); status != GPU(Success)) {
        devices.whyNone = join(", as there is no GPU or no working driver", gpu::consume(status));
        return devices;
    }
    for (int index = 0; index < count; ++index) {
        gpu::Properties from{};
        GPU_CALL("Device", GetDeviceProperties, &from, index);
        onHost::DeviceProperties& to = devices.found.emplace_back();
        to.name = from.name;
        to.warpSize = static_cast<unsigned>(from.warpSize);
        to.multiprocessors = static_cast<unsigned>(from.multiProcessorCount);
        to.maxThreadsPerBlock = static_cast<unsigned>(from.maxThreadsPerBlock);
        to.maxThreadsPerMultiprocessor = static_cast<unsigned>(from.maxThreadsPerMultiProcessor);
        to.memoryBytes = from.totalGlobalMem;
        to.cooperativeLaunch = from.cooperativeLaunch != 0;
        gpu::describeVendorParts(from, index, to);
    }
    return devices;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
