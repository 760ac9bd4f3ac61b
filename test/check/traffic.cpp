#include <cria/cria.hpp>

#include <cstdio>

// Kernels with good and bad accesses, for check's advice and for a GPU's profiler. traffic.txt holds what
// each cost an H100.
namespace {

using namespace cria;
using onAcc::Acc;

constexpr unsigned side = 256, n = side * side;

struct Particle {
    float x, y, z, mass;
};

CRIA_FN_ACC unsigned scramble(unsigned bits) {
    bits *= 0x9e37'79b1U;
    return (bits ^ bits >> 15) * 0x85eb'ca6bU >> 16;
}

/// `i` counts the grid's threads, and `t` the block's.
#define KERNEL(Name)                                                                                          \
    struct Name {                                                                                             \
        CRIA_FN_ACC void operator()(Acc const& acc, float const* in, float* out) const {                      \
            run(acc, in, out, static_cast<unsigned>(acc.globalIndex()), acc.threadIndex());                   \
        }                                                                                                     \
        static CRIA_FN_ACC void run(Acc const& acc, float const* in, float* out, unsigned i, unsigned t);     \
    };                                                                                                        \
    CRIA_FN_ACC void Name::run([[maybe_unused]] Acc const& acc, [[maybe_unused]] float const* in, float* out, \
                               [[maybe_unused]] unsigned i, [[maybe_unused]] unsigned t)

KERNEL(Copy) { out[i] = in[i]; }
KERNEL(Shifted) { out[i] = in[i + 1]; }
KERNEL(Bytes) { reinterpret_cast<char*>(out)[i] = reinterpret_cast<char const*>(in)[i]; }
KERNEL(Broadcast) { out[i] = in[i / 64]; }
KERNEL(EverySecond) { out[i] = in[2 * i]; }
KERNEL(OneMember) { out[i] = reinterpret_cast<Particle const*>(in)[i].mass; }
KERNEL(Gather) { out[i] = in[scramble(i)]; }
KERNEL(ByColumns) { out[i % side * side + i / side] = in[i]; }
KERNEL(Packs) { reinterpret_cast<Pack<float, 4>*>(out)[i] = reinterpret_cast<Pack<float, 4> const*>(in)[i]; }

KERNEL(Stencil) {
    unsigned const at = i + side;
    out[at] = in[at - side] + in[at - 1] + in[at + 1] + in[at + side];
}

KERNEL(SomeRounds) {
    CRIA_UNROLL(1)
    for (unsigned at = i; at < 4 * n; at += n)
        if (float const value = in[at]; scramble(at) % 4 == 0) out[at] = value;
}

KERNEL(RaggedRows) {
    float sum = 0;
    CRIA_UNROLL(1)
    for (unsigned k = 0; k <= scramble(i) % 4; ++k) sum += in[4 * i + k];
    out[i] = sum;
}

template <class T, unsigned Stride>
CRIA_FN_ACC void exchange(Acc const& acc, float const* in, float* out, unsigned i, unsigned t) {
    struct Tile {
        T at[256 * Stride];
    };
    T* const tile = onAcc::shared<Tile>(acc)->at;
    tile[t] = in[i];
    if (Stride > 1) tile[256 + t] = 0;
    onAcc::sync(acc, scope::block);
    out[i] = static_cast<float>(tile[(t * Stride + 32) % (Stride > 1 ? 512 : 256)]);
}

template <unsigned Pitch>
CRIA_FN_ACC void transpose(Acc const& acc, float const* in, float* out, unsigned i, unsigned t) {
    struct Tile {
        float at[32][Pitch];
    };
    auto& tile = onAcc::shared<Tile>(acc)->at;
    for (unsigned row = t / 32; row < 32; row += 8) tile[row][t % 32] = in[(i - t) * 4 + row * 32 + t % 32];
    onAcc::sync(acc, scope::block);
    for (unsigned row = t / 32; row < 32; row += 8) out[(i - t) * 4 + row * 32 + t % 32] = tile[t % 32][row];
}

KERNEL(SharedFloats) { exchange<float, 1>(acc, in, out, i, t); }
KERNEL(SharedDoubles) { exchange<double, 1>(acc, in, out, i, t); }
KERNEL(SharedEverySecond) { exchange<float, 2>(acc, in, out, i, t); }
KERNEL(SquareTile) { transpose<32>(acc, in, out, i, t); }
KERNEL(PaddedTile) { transpose<33>(acc, in, out, i, t); }

KERNEL(HotSum) { onAcc::atomicAdd(acc, out, 1.F); }
KERNEL(HintedSum) { onAcc::atomicAdd(acc, out, 1.F, hint::contended); }
KERNEL(SpreadSum) { onAcc::atomicAdd(acc, out + i, 1.F); }
KERNEL(ShortCounts) { onAcc::atomicAdd(acc, reinterpret_cast<short*>(out) + i, 1); }

template <class... Kernels>
void runAll() {
    onHost::Queue const queue{onHost::Device{}};
    auto const in = onHost::upload(queue, std::vector(4 * n, 1.F));
    auto const out = onHost::upload(queue, in);
    (queue.enqueue(onHost::ThreadSpec{.blocks = n / 256, .threads = 256}, Kernels{}, in.data(), out.data()), ...);
    queue.wait();
}

} // namespace

int main() try {
    runAll<Copy, Shifted, Bytes, Broadcast, EverySecond, OneMember, Gather, ByColumns, Packs, Stencil, SomeRounds,
           RaggedRows, SharedFloats, SharedDoubles, SharedEverySecond, SquareTile, PaddedTile, HotSum, HintedSum,
           SpreadSum, ShortCounts>();
} catch (Error const& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
