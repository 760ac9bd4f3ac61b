#include <cria/cria.hpp>

#include <cstdio>
#include <ctime>
#include <fstream>
#include <string>
#include <vector>

// The checker's costs are absolute, so these cases have no baseline to take turns with.
namespace {

using namespace cria;
using onAcc::Acc;
using onHost::Queue;
using onHost::ThreadSpec;

constexpr unsigned threads = 256;

/// Reads `Width` neighbours for each element that it writes.
template <std::size_t Width>
struct Stencil {
    template <class T>
    void operator()(Acc const& acc, View<T> in, View<T> out) const {
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, in.size() - Width)) {
            T sum = 0;
            for (std::size_t k = 0; k < Width; ++k) sum = static_cast<T>(sum + in[i + k]);
            out[i] = sum;
        }
    }
};

/// Reads and writes memory whose cells are in the cache already.
struct Revisit {
    void operator()(Acc const& acc, View<unsigned> cells, unsigned rounds) const {
        unsigned volatile* const own = &cells[acc.globalIndex()];
        for (unsigned round = 0; round < rounds; ++round) *own = *own + round;
    }
};

/// A tree in shared memory, then one atomic for each block. With `Chained`, each block waits for the one before.
template <bool Chained>
struct Reduce {
    void operator()(Acc const& acc, View<unsigned> in, View<unsigned> totals) const {
        struct Sums {
            unsigned at[threads];
        };
        unsigned* const sums = onAcc::shared<Sums>(acc)->at;
        unsigned const self = acc.threadIndex();
        sums[self] = in[acc.globalIndex()];
        for (unsigned step = threads / 2; step > 0; step /= 2) {
            onAcc::sync(acc, scope::block);
            if (self < step) sums[self] += sums[self + step];
        }
        if (self != 0) return;
        if (Chained) {
            unsigned const ticket = onAcc::atomicAdd(acc, &totals[1], 1, order::acqRel);
            while (onAcc::atomicLoad(acc, &totals[2], order::acquire) != ticket) {}
            totals[0] += sums[0];
            onAcc::atomicStore(acc, &totals[2], ticket + 1, order::release);
        } else {
            onAcc::atomicAdd(acc, &totals[0], sums[0]);
        }
    }
};

template <class T>
onHost::Buffer<T> filled(Queue const& queue, std::size_t size, T value) {
    return onHost::upload(queue, std::vector<T>(size, value));
}

/// Processor time, which other programs disturb less. A launch runs on one core.
template <class... Launch>
double secondsFor(Queue const& queue, Launch const&... launch) {
    queue.wait();
    std::clock_t const start = std::clock();
    queue.enqueue(launch...);
    queue.wait();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double statusBytes(std::string const& field) {
    std::ifstream status{"/proc/self/status"};
    for (std::string word; status >> word && word != field;) {}
    double kib = 0;
    status >> kib;
    return kib * 1024;
}

void print(std::string const& name, double figure, char const* unit, double goal) {
    std::printf("%-52s %8.2f %-6s goal %4g %s\n", name.c_str(), figure, unit, goal, figure > goal ? "MISS" : "");
}

template <class T, std::size_t Width>
void measureStencil(Queue const& queue, std::string const& name) {
    constexpr std::size_t size = std::size_t{1} << 22;
    auto const in = filled<T>(queue, size, 1);
    auto const out = filled<T>(queue, size, 0);
    double const before = statusBytes("VmRSS:");
    double const seconds = secondsFor(queue, onHost::cover(size), Stencil<Width>{}, in, out);
    print(name + ": time per access", seconds * 1e9 / (size * (Width + 1)), "ns", 50);
    // The peak is the process's. Each case keeps more memory than the one before, so it is this case's too.
    print(name + ": peak memory over the data's", (statusBytes("VmHWM:") - before) / (2 * size * sizeof(T)), "times",
          10);
}

template <bool Chained>
void measureReduction(Queue const& queue, std::string const& name) {
    auto const seconds = [&](std::size_t blocks) {
        auto const totals = filled(queue, 3, 0U);
        double const time = secondsFor(queue, ThreadSpec{.blocks = blocks, .threads = threads}, Reduce<Chained>{},
                                       filled(queue, blocks * threads, 1U), totals);
        if (onHost::download(queue, totals)[0] != blocks * threads) throw Error{name + ": the sum is wrong"};
        return time;
    };
    double const small = seconds(4096);
    print(name + ": 2^20 threads", small, "s", 1);
    print(name + ": time per block at 10 times that", seconds(40960) / small / 10, "times", 1.25);
}

} // namespace

int main() try {
    Queue const queue{onHost::Device{}};
    constexpr unsigned rounds = 10'000;
    double const seconds =
        secondsFor(queue, ThreadSpec{.threads = threads}, Revisit{}, filled(queue, threads, 0U), rounds);
    print("updates in place: time per access", seconds * 1e9 / (2 * threads * rounds), "ns", 50);
    measureStencil<unsigned char, 1>(queue, "copy of bytes");
    measureStencil<float, 1>(queue, "copy of floats");
    measureStencil<float, 3>(queue, "3-point stencil");
    measureReduction<false>(queue, "reduction");
    measureReduction<true>(queue, "ticket chain");
} catch (std::exception const& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
