#include "fake.hpp"

#include <cstdlib>
#include <cstring>
#include <utility>

namespace fake {
namespace {

struct Block {
    std::size_t bytes;
    cudaMemoryType type;
    int device;
    bool isPooled;
};

std::map<char const*, Block, std::greater<>>& blocks() {
    static auto* const all = new std::map<char const*, Block, std::greater<>>;
    return *all;
}

auto& beingFreed() {
    static auto* const byStreamAndSize =
        new std::multimap<std::pair<cudaStream_t, std::size_t>, std::shared_ptr<void*>>;
    return *byStreamAndSize;
}

Block blockAt(void const* address) {
    std::scoped_lock const lock{machine().mutex};
    auto const found = blocks().lower_bound(static_cast<char const*>(address));
    if (found == blocks().end() || address >= found->first + found->second.bytes) return {};
    return found->second;
}

cudaError_t allocate(void** data, std::size_t bytes, cudaMemoryType type, bool isPooled = false) {
    FAKE_TRY(isPooled ? enter() : enterUnsafe());
    std::scoped_lock const lock{machine().mutex};
    if (type == cudaMemoryTypeDevice) {
        if (machine().bytesInUse[currentDevice()] + bytes > deviceBytes) return failWith(cudaErrorMemoryAllocation);
        machine().bytesInUse[currentDevice()] += bytes;
        ++machine().deviceAllocations;
    }
    if (posix_memalign(data, 256, bytes) != 0) return failWith(cudaErrorMemoryAllocation);
    blocks()[static_cast<char*>(*data)] = {bytes, type, currentDevice(), isPooled};
    return cudaSuccess;
}

/// Spoils the start of the block, for work that comes too late.
void release(void* data) {
    std::scoped_lock const lock{machine().mutex};
    Block const block = blocks().at(static_cast<char*>(data));
    blocks().erase(static_cast<char*>(data));
    if (block.type == cudaMemoryTypeDevice) machine().bytesInUse[block.device] -= block.bytes;
    explicit_bzero(data, std::min<std::size_t>(block.bytes, 65536));
    std::free(data);
}

/// The real one waits if neither side is on the device, or if one is plain host memory.
cudaError_t copy(void* to, void const* from, cudaStream_t stream, Operation const& operation) {
    FAKE_TRY(enqueue(stream, operation));
    cudaMemoryType const a = blockAt(to).type, b = blockAt(from).type;
    bool const waits = a == cudaMemoryTypeUnregistered || b == cudaMemoryTypeUnregistered ||
                       (a == cudaMemoryTypeHost && b == cudaMemoryTypeHost);
    TaskThread const& thread = resolve(stream)->thread;
    if (waits) thread.progress()->waitFor(thread.pushes());
    return cudaSuccess;
}

} // namespace
} // namespace fake

using namespace fake;

cudaError_t cudaMalloc(void** data, std::size_t bytes) { return allocate(data, bytes, cudaMemoryTypeDevice); }

cudaError_t cudaHostAlloc(void** data, std::size_t bytes, unsigned /*flags*/) {
    return allocate(data, bytes, cudaMemoryTypeHost);
}

cudaError_t cudaMallocManaged(void** data, std::size_t bytes, unsigned /*flags*/) {
    return allocate(data, bytes, cudaMemoryTypeManaged);
}

// A stream gets back a block that it has been told to free, even before it has got that far.
cudaError_t cudaMallocFromPoolAsync(void** data, std::size_t bytes, cudaMemPool_t /*pool*/, cudaStream_t stream) {
    std::scoped_lock const lock{machine().mutex};
    auto const reused = beingFreed().extract({resolve(stream), bytes});
    if (!reused) return allocate(data, bytes, cudaMemoryTypeDevice, true);
    *data = std::exchange(*reused.mapped(), nullptr);
    return enter();
}

cudaError_t cudaFree(void* data) {
    FAKE_TRY(cudaDeviceSynchronize());
    release(data);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void* data) { return cudaFree(data); }

cudaError_t cudaFreeAsync(void* data, cudaStream_t stream) {
    std::pair const key{resolve(stream), blockAt(data).bytes};
    auto const pending = std::make_shared<void*>(data);
    FAKE_TRY(enqueue(stream, [pending] {
        std::scoped_lock const lock{machine().mutex};
        std::erase_if(beingFreed(), [&](auto const& entry) { return entry.second == pending; });
        if (*pending != nullptr) release(std::exchange(*pending, nullptr));
    }));
    if (std::scoped_lock const lock{machine().mutex}; *pending != nullptr) beingFreed().emplace(key, pending);
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, cudaMemPoolProps const* /*properties*/) {
    *pool = reinterpret_cast<cudaMemPool_t>(&machine());
    return enterUnsafe();
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*which*/, void* /*value*/) {
    return enter();
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t /*pool*/, cudaMemAccessDesc const* /*access*/, std::size_t /*count*/) {
    return enter();
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t /*pool*/, std::size_t /*kept*/) { return enterUnsafe(); }

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
    *total = deviceBytes;
    *free = deviceBytes - machine().bytesInUse[currentDevice()];
    return enter();
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, void const* address) {
    Block const block = blockAt(address);
    *attributes = {};
    attributes->type = block.type;
    attributes->device = block.device;
    if (block.type != cudaMemoryTypeUnregistered) attributes->devicePointer = const_cast<void*>(address);
    return enter();
}

cudaError_t cudaMemPrefetchAsync(void const* data, std::size_t /*bytes*/, int device, cudaStream_t stream) {
    if (blockAt(data).type != cudaMemoryTypeManaged) return failWith(cudaErrorInvalidValue);
    return enqueue(stream, [device] { machine().prefetchedTo.push_back(device); });
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* /*handle*/, void* data) {
    return blockAt(data).isPooled ? failWith(cudaErrorInvalidValue) : enter();
}

cudaError_t cudaIpcOpenMemHandle(void** /*data*/, cudaIpcMemHandle_t /*handle*/, unsigned /*flags*/) {
    return failWith(cudaErrorDeviceUninitialized); // as for any handle of the same process
}

cudaError_t cudaIpcCloseMemHandle(void* /*data*/) { return failWith(cudaErrorInvalidValue); }

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream) {
    return enqueue(stream, [=] { std::memset(to, value, bytes); });
}

cudaError_t cudaMemcpyAsync(void* to, void const* from, std::size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
    return copy(to, from, stream, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int /*toDevice*/, void const* from, int /*fromDevice*/, std::size_t bytes,
                                cudaStream_t stream) {
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
}

cudaError_t cudaMemcpy3DAsync(cudaMemcpy3DParms const* given, cudaStream_t stream) {
    return copy(given->dstPtr.ptr, given->srcPtr.ptr, stream, [plan = *given] {
        for (std::size_t z = 0; z < plan.extent.depth; ++z) {
            for (std::size_t y = 0; y < plan.extent.height; ++y) {
                auto const rowOf = [&](cudaPitchedPtr side) {
                    return static_cast<char*>(side.ptr) + (z * side.ysize + y) * side.pitch;
                };
                std::memcpy(rowOf(plan.dstPtr), rowOf(plan.srcPtr), plan.extent.width);
            }
        }
    });
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t toPitch, void const* from, std::size_t fromPitch, std::size_t width,
                              std::size_t height, cudaMemcpyKind /*kind*/, cudaStream_t stream) {
    cudaMemcpy3DParms plan{};
    plan.dstPtr = {to, toPitch, width, height};
    plan.srcPtr = {const_cast<void*>(from), fromPitch, width, height};
    plan.extent = {width, height, 1};
    return cudaMemcpy3DAsync(&plan, stream);
}
