#include "cpu/worker.hpp"
#include "fake.hpp"
#include "gpu/kernelFacts.hpp"

#include <cstring>

namespace runtime = cria::detail::runtime;

namespace {

std::map<void const*, runtime::KernelInfo const*>& kernels() {
    static auto* const byEntry = new std::map<void const*, runtime::KernelInfo const*>;
    return *byEntry;
}

} // namespace

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

void cpu::leaveKernel() {}

namespace gpu {

LaunchConfig registerAndConfigure(KernelInfo& kernel, int device, Shape const& shape) {
    std::scoped_lock const lock{fake::machine().mutex};
    kernels()[kernel.entry] = &kernel;
    return configOf(kernel, device, shape);
}

} // namespace gpu
} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime

// The arguments are the Slice, the CPU's bundle and the Grid.
cudaError_t cudaLaunchKernel(void const* entry, dim3 /*blocks*/, dim3 /*threads*/, void** arguments,
                             std::size_t /*sharedBytes*/, cudaStream_t stream) {
    struct alignas(256) Body {
        char bytes[runtime::maxArgumentBytes + 128];
    };
    std::unique_lock lock{fake::machine().mutex};
    runtime::KernelInfo const& kernel = *kernels().at(entry);
    lock.unlock();
    auto const body = std::make_shared<Body>();
    std::memcpy(body->bytes, arguments[1], kernel.kernelBytes);
    return fake::enqueue(stream, [&kernel, body, grid = *static_cast<runtime::Grid*>(arguments[2])] {
        std::string const label;
        runtime::cpu::Job job{grid, kernel, label, body.get(), 32};
        std::uint64_t const resident = grid.barrier != nullptr ? grid.blocks : 1;
        for (std::uint64_t first = 0; first < grid.blocks; first += resident)
            runtime::cpu::Worker::ofThisThread().run(job, first, first + resident);
    });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, void const* entry) {
    *function = static_cast<cudaFunction_t>(const_cast<void*>(entry));
    return fake::enter();
}

cudaError_t cudaGetSymbolAddress(void** address, void const* symbol) {
    *address = const_cast<void*>(symbol);
    return fake::enter();
}

// Every other call finds no context.
int fake::launchThroughDriver(void* function, unsigned x, unsigned y, unsigned z, unsigned threadsX, unsigned threadsY,
                              unsigned threadsZ, unsigned sharedBytes, cudaStream_t stream, void** arguments,
                              void** /*extra*/) {
    if (static std::atomic<unsigned> calls; ++calls % 2 == 0) return cudaErrorDeviceUninitialized;
    return cudaLaunchKernel(function, {x, y, z}, {threadsX, threadsY, threadsZ}, arguments, sharedBytes, stream);
}

cudaError_t cudaLaunchCooperativeKernel(void const* entry, dim3 blocks, dim3 threads, void** arguments,
                                        std::size_t sharedBytes, cudaStream_t stream) {
    return cudaLaunchKernel(entry, blocks, threads, arguments, sharedBytes, stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void const* /*entry*/) {
    *attributes = {};
    attributes->maxThreadsPerBlock = 1024;
    return fake::enter();
}

cudaError_t cudaFuncSetAttribute(void const* /*entry*/, cudaFuncAttribute /*which*/, int /*value*/) {
    return fake::enter();
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void const* /*entry*/, int /*threads*/,
                                                          std::size_t /*sharedBytes*/) {
    *blocks = 2;
    return fake::enter();
}

// The devices have no clusters.
cudaError_t cudaLaunchKernelExC(cudaLaunchConfig_t const* /*config*/, void const* /*entry*/, void** /*arguments*/) {
    return fake::failWith(cudaErrorNotSupported);
}

cudaError_t cudaOccupancyMaxActiveClusters(int* /*clusters*/, void const* /*entry*/,
                                           cudaLaunchConfig_t const* /*config*/) {
    return fake::failWith(cudaErrorNotSupported);
}
