#pragma once

#include "cpu/taskThread.hpp"

#include <cuda_runtime_api.h>

#include <atomic>
#include <chrono>
#include <map>
#include <set>
#include <vector>

// A stand-in for the CUDA runtime. It keeps the rules that cria's runtime could break: which device is current, which
// calls wait for what, what breaks a capture, and what a host function may not call.
namespace fake {

using cria::detail::runtime::cpu::Progress;
using cria::detail::runtime::cpu::TaskThread;
using Operation = std::function<void()>;

constexpr int deviceCount = 2;
constexpr std::size_t deviceBytes = std::size_t{1} << 30;

struct Node {
    Operation operation;
    std::set<std::size_t> after;
};

struct Capture {
    cudaStream_t origin;
    cudaStreamCaptureMode mode;
    std::vector<Node> nodes{};
    std::set<cudaStream_t> streams{};
    bool broken = false;
};

struct Machine {
    std::recursive_mutex mutex;
    std::set<cudaStream_t> streams;
    std::set<std::shared_ptr<Capture>> captures;
    std::atomic<bool> hasContext[deviceCount]{};
    std::atomic<std::size_t> bytesInUse[deviceCount]{};
    std::atomic<int> calls{0}, deviceAllocations{0};
    std::vector<int> prefetchedTo;
};

Machine& machine();
int currentDevice();

/// Each call begins with one of these. An unsafe one breaks a capture in global mode, unless the thread is relaxed.
cudaError_t enter();
cudaError_t enterUnsafe();
/// Keeps the status for cudaGetLastError.
cudaError_t failWith(cudaError_t status);

/// Runs the operation in the stream's order, or adds it to its capture.
cudaError_t enqueue(cudaStream_t stream, Operation operation);
/// The stream that a handle means now, and in this thread.
cudaStream_t resolve(cudaStream_t stream);
void waitForEveryStream();
void runAsHostFunction(Operation const& operation);
/// cuLaunchKernel
int launchThroughDriver(void* function, unsigned x, unsigned y, unsigned z, unsigned threadsX, unsigned threadsY,
                        unsigned threadsZ, unsigned sharedBytes, cudaStream_t stream, void** arguments, void** extra);

} // namespace fake

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
struct CUstream_st {
    int device;
    int priority = 0;
    fake::TaskThread thread{};
    std::shared_ptr<fake::Capture> capture{};
    std::set<std::size_t> tail{}; ///< the nodes that the next captured one comes after
};
// NOLINTEND(readability-identifier-naming)

#define FAKE_TRY(call) \
    if (cudaError_t const status = call; status != cudaSuccess) return status
