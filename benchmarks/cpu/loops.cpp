#include "compare.hpp"

namespace bench {
namespace {

struct Triad {
    void operator()(Acc const& acc, View<float> a, View<float const> b, View<float const> c) const {
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, a.size())) a[i] = b[i] + 3 * c[i];
    }
};

struct TriadPerThread {
    void operator()(Acc const& acc, View<float> a, View<float const> b, View<float const> c) const {
        a[acc.globalIndex()] = b[acc.globalIndex()] + 3 * c[acc.globalIndex()];
    }
};

struct Stencil {
    void operator()(Acc const& acc, View<float, 2> out, View<float const, 2> in) const {
        for (auto const [y, x] : onAcc::makeIdxMap(acc, worker::threadsInGrid, in.extents() - 2))
            out(y + 1, x + 1) = 0.25F * (in(y, x + 1) + in(y + 2, x + 1) + in(y + 1, x) + in(y + 1, x + 2));
    }
};

void triadLoop(float* a, float const* b, float const* c, std::size_t n) {
#pragma omp parallel for
    for (std::size_t i = 0; i < n; ++i) a[i] = b[i] + 3 * c[i];
}

void stencilLoop(float* out, float const* in, std::size_t n) {
#pragma omp parallel for
    for (std::size_t y = 1; y < n - 1; ++y)
        for (std::size_t x = 1; x < n - 1; ++x)
            out[y * n + x] =
                0.25F * (in[(y - 1) * n + x] + in[(y + 1) * n + x] + in[y * n + x - 1] + in[y * n + x + 1]);
}

// The loops run as host functions, so that both sides use one OpenMP team and neither competes with an idle one.

template <class Kernel, class Shape>
Contest triad(Queue const& queue, Shape const& shape, std::size_t n) {
    auto const ours = randomBuffer<float>(queue, n, 9);
    auto const theirs = randomBuffer<float>(queue, n, 9);
    auto const b = randomBuffer<float>(queue, n, 100);
    auto const c = randomBuffer<float>(queue, n, 77);
    return {12e-9 * static_cast<double>(n),
            "GB/s",
            onQueue(queue, [=] { queue.enqueue(shape, Kernel{}, ours, b, c); }),
            {{"OpenMP",
              onQueue(queue, [=] { queue.enqueueHost([=] { triadLoop(theirs.data(), b.data(), c.data(), n); }); })}},
            15,
            sameContents(queue, ours, theirs)};
}

Contest stencil(Queue const& queue) {
    constexpr std::size_t n = 6000;
    auto const ours = randomBuffer<float>(queue, n * n, 9);
    auto const theirs = randomBuffer<float>(queue, n * n, 9);
    auto const in = randomBuffer<float>(queue, n * n, 100);
    auto const square = [](auto const& buffer) { return View<float, 2>{buffer.data(), {n, n}}; };
    return {8e-9 * n * n,
            "GB/s",
            onQueue(queue, [=] { queue.enqueue(onHost::cover(Vec{n, n}), Stencil{}, square(ours), square(in)); }),
            {{"OpenMP", onQueue(queue, [=] { queue.enqueueHost([=] { stencilLoop(theirs.data(), in.data(), n); }); })}},
            15,
            sameContents(queue, ours, theirs)};
}

/// One block, and so one core.
Contest barrier(Queue const& queue, unsigned threads) {
    constexpr int barriers = 1000;
    auto const kernel = [](Acc const& acc) {
        for (int i = 0; i < barriers; ++i) onAcc::sync(acc, scope::block);
    };
    return {1e-6 * barriers * threads,
            "million threads/s; 50 is 20 ns each",
            onQueue(queue, [=] { queue.enqueue(ThreadSpec{.threads = threads}, kernel); }),
            {}};
}

Cases const cases{[] {
    constexpr std::size_t n = std::size_t{1} << 25;
    compare("cpu/triad", 0.9, [](Queue const& queue) { return triad<Triad>(queue, onHost::cover(n), n); });
    compare("cpu/triad, a thread for each element", 0, [](Queue const& queue) {
        return triad<TriadPerThread>(queue, ThreadSpec{.blocks = n / 1024, .threads = 1024}, n);
    });
    compare("cpu/stencil", 0.9, stencil);
    for (unsigned const threads : {256U, 1024U})
        compare("cpu/block barrier/" + std::to_string(threads), 0,
                [=](Queue const& queue) { return barrier(queue, threads); });
}};

} // namespace
} // namespace bench
