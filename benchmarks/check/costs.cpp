#include <cria/cria.hpp>

#include <array>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <memory>
#include <string>

// What the checker costs. Each time is the least of three runs.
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
    auto buffer = onHost::alloc<T>(queue, size);
    onHost::fill(queue, buffer, value);
    return buffer;
}

/// Processor time, which other programs disturb less. A launch runs on one core.
template <class Work>
double secondsFor(Queue const& queue, Work work, int runs = 3) {
    double least = 1e9;
    for (int run = 0; run < runs; ++run) {
        queue.wait();
        std::clock_t const start = std::clock();
        work();
        queue.wait();
        least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

double secondsUnderThreadSanitizer(std::size_t size, std::size_t elementBytes, std::size_t width) {
    // It cannot start where addresses are as random as newer kernels make them.
    std::string const command = "setarch -R '" BENCH_SANITIZED "' " + std::to_string(size) + " " +
                                std::to_string(elementBytes) + " " + std::to_string(width);
    double least = 1e9;
    for (int run = 0; run < 3; ++run) {
        // NOLINTNEXTLINE(*-command-processor)
        std::unique_ptr<std::FILE, int (*)(std::FILE*)> const output{popen(command.c_str(), "r"), pclose};
        std::array<char, 64> line{};
        if (!output || std::fgets(line.data(), line.size(), output.get()) == nullptr) throw Error{"failed: " + command};
        least = std::min(least, std::stod(line.data()));
    }
    return least;
}

double statusBytes(std::string const& field) {
    std::ifstream status{"/proc/self/status"};
    for (std::string word; status >> word && word != field;) {}
    double kib = 0;
    status >> kib;
    return kib * 1024;
}

/// `goal` is the most that it should be, or 0.
void print(std::string const& name, double figure, char const* unit, double goal = 0) {
    std::printf("%-58s %8.2f %-6s", name.c_str(), figure, unit);
    if (goal != 0) std::printf(" goal %4g %s", goal, figure > goal ? "MISS" : "");
    std::puts("");
    std::fflush(stdout);
}

template <class T, std::size_t Width, bool ByForEach = false>
void measureStencil(Queue const& queue, std::string const& name) {
    constexpr std::size_t size = std::size_t{1} << 22;
    std::ofstream{"/proc/self/clear_refs"} << 5; // resets the peak
    double const before = statusBytes("VmRSS:");
    auto const in = filled<T>(queue, size, 1);
    auto const out = filled<T>(queue, size, 0);
    double const seconds = secondsFor(queue, [&] {
        if (ByForEach)
            algo::forEach(queue, size, [to = out.view(), from = in.view()](std::size_t i) { to[i] = from[i]; });
        else queue.enqueue(onHost::cover(size), Stencil<Width>{}, in, out);
    });
    print(name + ": time per access", seconds * 1e9 / (size * (Width + 1)), "ns", 50);
    print(name + ": over ThreadSanitizer's", seconds / secondsUnderThreadSanitizer(size, sizeof(T), Width), "times", 4);
    print(name + ": peak memory beside the data", (statusBytes("VmHWM:") - before) / (2 * size * sizeof(T)) - 1,
          "times", 6);
}

void measureTheRest(Queue const& queue) {
    auto const cells = onHost::allocPinned<unsigned>(queue.device(), 1 << 22);
    View<unsigned> const view = cells;
    auto const refill = [&] {
        for (unsigned i = 0; i < view.size(); ++i) view[i] = i;
    };
    print("the host in a pinned buffer: time per access", secondsFor(queue, refill) * 1e9 / (1 << 22), "ns");

    auto const launch = [&](int times, int indices) {
        for (int i = 0; i < times; ++i) algo::forEach(queue, indices, [=](int) { ++view[0]; });
    };
    print("a launch of one thread", secondsFor(queue, [&] { launch(10'000, 1); }) * 1e6 / 10'000, "us");
    auto const race = [&](int times, int indices) {
        auto const work = [&] {
            launch(times, indices);
            try {
                queue.wait();
            } catch (Error const&) {
                return;
            }
            throw Error{"a race was not found"};
        };
        return secondsFor(queue, work, 1);
    };
    race(1, 2); // reads the debug information
    print("100,000 races in one launch", race(1, 100'001), "s");
    print("100,000 launches with a race", race(100'000, 2), "s");
}

template <bool Chained>
void measureReduction(Queue const& queue, std::string const& name) {
    auto const seconds = [&](std::size_t blocks) {
        auto const totals = filled(queue, 3, 0U);
        auto const terms = filled(queue, blocks * threads, 1U);
        double const time = secondsFor(queue, [&] {
            onHost::fill(queue, totals, 0U);
            queue.enqueue(ThreadSpec{.blocks = blocks, .threads = threads}, Reduce<Chained>{}, terms, totals);
        });
        if (onHost::download(queue, totals)[0] != blocks * threads) throw Error{name + ": the sum is wrong"};
        return time;
    };
    double const small = seconds(4096);
    print(name + ": 2^20 threads", small, "s");
    print(name + ": time per block at 10 times that", seconds(40960) / small / 10, "times", 1.25);
}

} // namespace

int main() try {
    Queue const queue{onHost::Device{}};
    constexpr unsigned rounds = 10'000;
    auto const cells = filled(queue, threads, 0U);
    double const seconds =
        secondsFor(queue, [&] { queue.enqueue(ThreadSpec{.threads = threads}, Revisit{}, cells, rounds); });
    print("updates in place: time per access", seconds * 1e9 / (2 * threads * rounds), "ns", 50);
    measureStencil<unsigned char, 1>(queue, "copy of bytes");
    measureStencil<float, 1>(queue, "copy of floats");
    measureStencil<float, 3>(queue, "3-point stencil");
    measureStencil<float, 1, true>(queue, "copy of floats by forEach");
    measureTheRest(queue);
    measureReduction<false>(queue, "reduction");
    measureReduction<true>(queue, "ticket chain");
} catch (std::exception const& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
