// The README's program in plain CUDA.
#include <cstdint>
#include <stdexcept>
#include <vector>

__global__ void count(std::uint8_t const* bytes, std::size_t size, unsigned long long* counts) {
    __shared__ unsigned local[256];
    local[threadIdx.x] = 0;
    __syncthreads();
    for (std::size_t i = blockIdx.x * 256 + threadIdx.x; i < size; i += gridDim.x * 256) atomicAdd(&local[bytes[i]], 1);
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], local[threadIdx.x]);
}

static void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

std::vector<std::uint64_t> countBytes(std::vector<std::uint8_t> const& text) {
    std::vector<std::uint64_t> result(256);
    std::uint8_t* bytes = nullptr;
    unsigned long long* counts = nullptr;
    check(cudaMalloc(&bytes, text.size()));
    check(cudaMalloc(&counts, 256 * sizeof *counts));
    check(cudaMemcpy(bytes, text.data(), text.size(), cudaMemcpyDefault));
    check(cudaMemset(counts, 0, 256 * sizeof *counts));
    count<<<1024, 256>>>(bytes, text.size(), counts);
    check(cudaMemcpy(result.data(), counts, 256 * sizeof *counts, cudaMemcpyDefault));
    check(cudaFree(bytes));
    check(cudaFree(counts));
    return result;
}
