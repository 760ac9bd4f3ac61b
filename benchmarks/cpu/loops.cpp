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

void triadLoop(float* a, float const* b, float const* c, std::size_t n) {
#pragma omp parallel for
    for (std::size_t i = 0; i < n; ++i) a[i] = b[i] + 3 * c[i];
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

Cases const cases{[] {
    constexpr std::size_t n = std::size_t{1} << 25;
    compare("cpu/triad", 0.95, [](Queue const& queue) { return triad<Triad>(queue, onHost::cover(n), n); });
    compare("cpu/triad, a thread for each element", 0, [](Queue const& queue) {
        return triad<TriadPerThread>(queue, ThreadSpec{.blocks = n / 1024, .threads = 1024}, n);
    });
}};

} // namespace
} // namespace bench
