// Kernels with cria, and the same in plain HIP, with the same index types and launch bounds.
#include "../../examples/countBytes.hpp"

using namespace cria;

struct Triad {
    CRIA_FN_ACC void operator()(onAcc::Acc const& acc, View<float> a, View<float const> b, View<float const> c) const {
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, a.size())) a[i] = b[i] + 3 * c[i];
    }
};

__global__ __launch_bounds__(256) void triadByHand(float* a, float const* b, float const* c, std::size_t n) {
    for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n;
         i += std::size_t{gridDim.x} * blockDim.x)
        a[i] = b[i] + 3 * c[i];
}

__global__ __launch_bounds__(256) void countBytesByHand(std::uint8_t const* bytes, std::size_t n,
                                                        unsigned long long* counts) {
    __shared__ unsigned local[256];
    for (unsigned bin = threadIdx.x; bin < 256; bin += blockDim.x) local[bin] = 0;
    __syncthreads();
    for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n;
         i += std::size_t{gridDim.x} * blockDim.x)
        atomicAdd(&local[bytes[i]], 1U);
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < 256; bin += blockDim.x)
        atomicAdd(&counts[bin], static_cast<unsigned long long>(local[bin]));
}

struct Transpose {
    static constexpr unsigned maxThreads = 256;
    struct Tile {
        float values[32][33];
    };

    CRIA_FN_ACC void operator()(onAcc::Acc const& acc, View<float, 2, unsigned> out,
                                View<float const, 2, unsigned> in) const {
        auto* const tile = onAcc::shared<Tile>(acc);
        auto const [y, x] = Vec<2, unsigned>{onAcc::threadIndex<2>(acc)};
        auto const [top, left] = Vec<2, unsigned>{onAcc::blockIndex<2>(acc)} * 32U;
        auto const [rows, columns] = in.extents();
        for (unsigned i = 0; i < 32; i += 8)
            if (top + y + i < rows && left + x < columns) tile->values[y + i][x] = in(top + y + i, left + x);
        onAcc::sync(acc, scope::block);
        for (unsigned i = 0; i < 32; i += 8)
            if (left + y + i < columns && top + x < rows) out(left + y + i, top + x) = tile->values[x][y + i];
    }
};

__global__ __launch_bounds__(256) void transposeByHand(float* out, unsigned outStride, float const* in,
                                                       unsigned inStride, unsigned rows, unsigned columns) {
    __shared__ float tile[32][33];
    unsigned const y = threadIdx.y, x = threadIdx.x, top = blockIdx.y * 32, left = blockIdx.x * 32;
    for (unsigned i = 0; i < 32; i += 8)
        if (top + y + i < rows && left + x < columns) tile[y + i][x] = in[(top + y + i) * inStride + left + x];
    __syncthreads();
    for (unsigned i = 0; i < 32; i += 8)
        if (left + y + i < columns && top + x < rows) out[(left + y + i) * outStride + top + x] = tile[x][y + i];
}

struct Multiply {
    static constexpr unsigned maxThreads = 256;
    struct Tiles {
        float a[16][16], b[16][16];
    };

    CRIA_FN_ACC void operator()(onAcc::Acc const& acc, float* c, float const* a, float const* b, unsigned n) const {
        auto* const tiles = onAcc::shared<Tiles>(acc);
        auto const block = static_cast<unsigned>(acc.blockIndex());
        unsigned const across = (n + 15) / 16, y = acc.threadIndex() / 16, x = acc.threadIndex() % 16;
        unsigned const row = block / across * 16 + y, column = block % across * 16 + x;
        float sum = 0;
        for (unsigned k = 0; k < n; k += 16) {
            tiles->a[y][x] = row < n && k + x < n ? a[row * n + k + x] : 0;
            tiles->b[y][x] = k + y < n && column < n ? b[(k + y) * n + column] : 0;
            onAcc::sync(acc, scope::block);
            for (unsigned i = 0; i < 16; ++i) sum += tiles->a[y][i] * tiles->b[i][x];
            onAcc::sync(acc, scope::block);
        }
        if (row < n && column < n) c[row * n + column] = sum;
    }
};

__global__ __launch_bounds__(256) void multiplyByHand(float* c, float const* a, float const* b, unsigned n) {
    __shared__ float tileA[16][16], tileB[16][16];
    unsigned const across = (n + 15) / 16, y = threadIdx.x / 16, x = threadIdx.x % 16;
    unsigned const row = blockIdx.x / across * 16 + y, column = blockIdx.x % across * 16 + x;
    float sum = 0;
    for (unsigned k = 0; k < n; k += 16) {
        tileA[y][x] = row < n && k + x < n ? a[row * n + k + x] : 0;
        tileB[y][x] = k + y < n && column < n ? b[(k + y) * n + column] : 0;
        __syncthreads();
        for (unsigned i = 0; i < 16; ++i) sum += tileA[y][i] * tileB[i][x];
        __syncthreads();
    }
    if (row < n && column < n) c[row * n + column] = sum;
}

void instantiate(onHost::Queue const& queue, View<float> line, View<float, 2, unsigned> plane) {
    queue.enqueue(onHost::cover(1), Triad{}, line, line, line);
    queue.enqueue(onHost::cover(1), CountBytes{}, View<std::uint8_t>{}, View<std::uint64_t>{});
    queue.enqueue(onHost::ThreadSpec{}, Transpose{}, plane, plane);
    queue.enqueue(onHost::ThreadSpec{}, Multiply{}, line.data(), line.data(), line.data(), 1U);
}
