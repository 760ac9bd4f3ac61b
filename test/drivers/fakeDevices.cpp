#include "fake.hpp"

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace fake {
namespace {

thread_local int current = 0;
thread_local cudaError_t lastError = cudaSuccess;
thread_local cudaStreamCaptureMode threadsMode = cudaStreamCaptureModeGlobal;
thread_local bool inHostFunction = false;

int contextState(int device, unsigned* /*flags*/, int* active) {
    *active = machine().hasContext[device] ? 1 : 0;
    return 0;
}

} // namespace

Machine& machine() {
    static auto* const instance = new Machine;
    return *instance;
}

int currentDevice() { return current; }
cudaError_t failWith(cudaError_t status) { return lastError = status; }

cudaError_t enter() {
    machine().hasContext[current] = true;
    ++machine().calls;
    return inHostFunction ? failWith(cudaErrorNotPermitted) : cudaSuccess;
}

cudaError_t enterUnsafe() {
    FAKE_TRY(enter());
    std::scoped_lock const lock{machine().mutex};
    for (auto const& capture : machine().captures) {
        if (capture->mode != cudaStreamCaptureModeGlobal || threadsMode == cudaStreamCaptureModeRelaxed) continue;
        capture->broken = true;
        return failWith(cudaErrorStreamCaptureUnsupported);
    }
    return cudaSuccess;
}

void runAsHostFunction(Operation const& operation) {
    inHostFunction = true;
    operation();
    inHostFunction = false;
}

} // namespace fake

using namespace fake;

cudaError_t cudaGetLastError() { return std::exchange(lastError, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return lastError; }
char const* cudaGetErrorName(cudaError_t /*error*/) { return "the stand-in's error"; }

char const* cudaGetErrorString(cudaError_t error) {
    thread_local char text[16];
    std::snprintf(text, sizeof text, "%d", error);
    return text;
}

cudaError_t cudaGetDeviceCount(int* count) {
    *count = deviceCount;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
    *device = current;
    return cudaSuccess;
}

// Since CUDA 12 this makes the device's context.
cudaError_t cudaSetDevice(int device) {
    current = device;
    return enter();
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
    *properties = {};
    std::snprintf(properties->name, sizeof properties->name, "a stand-in");
    properties->major = 9;
    properties->warpSize = 32;
    properties->multiProcessorCount = 2;
    properties->maxThreadsPerBlock = 1024;
    properties->sharedMemPerBlock = std::size_t{48} * 1024;
    properties->totalGlobalMem = deviceBytes;
    properties->cooperativeLaunch = properties->concurrentManagedAccess = 1;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int /*device*/) {
    bool const hasPools = which == cudaDevAttrMemoryPoolsSupported && std::getenv("FAKE_NO_POOLS") == nullptr;
    *value = hasPools || which == cudaDevAttrConcurrentManagedAccess ? 1 : 0;
    return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(char const* symbol, void** function, unsigned /*version*/,
                                             unsigned long long /*flags*/, cudaDriverEntryPointQueryResult* /*found*/) {
    *function = std::string_view{symbol} == "cuLaunchKernel" ? reinterpret_cast<void*>(fake::launchThroughDriver)
                                                             : reinterpret_cast<void*>(contextState);
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    std::swap(*mode, threadsMode);
    return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int* possible, int device, int /*peer*/) {
    *possible = device; // only one way, so that both of cria's routes are taken
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) { return enter(); }
