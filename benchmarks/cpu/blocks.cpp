// Kernels that were written for a GPU's blocks, and the price of a barrier and of a launch.
#include "compare.hpp"

#include <boost/context/detail/fcontext.hpp>

#include <chrono>
#include <thread>

namespace bench {
namespace {

constexpr int side = 32;

/// Through a square in shared memory.
struct Transpose {
    void operator()(Acc const& acc, View<float, 2, int> out, View<float const, 2, int> in) const {
        View<float, 2, int> const square{onAcc::shared<Pack<float, side*(side + 1)>>(acc)->values, {side, side + 1}};
        for (auto const [row, column] : onAcc::makeIdxMap(acc, worker::blocksInGrid, in.extents() / side)) {
            for (auto const [y, x] : onAcc::makeIdxMap(acc, worker::threadsInBlock, Vec{side, side}))
                square(y, x) = in(row * side + y, column * side + x);
            onAcc::sync(acc, scope::block);
            for (auto const [y, x] : onAcc::makeIdxMap(acc, worker::threadsInBlock, Vec{side, side}))
                out(column * side + y, row * side + x) = square(x, y);
            onAcc::sync(acc, scope::block);
        }
    }
};

void transposeLoop(float* out, float const* in, int n) {
#pragma omp parallel for collapse(2)
    for (int row = 0; row < n; row += side)
        for (int column = 0; column < n; column += side)
            for (int y = column; y < column + side; ++y)
                for (int x = row; x < row + side; ++x) out[y * n + x] = in[x * n + y];
}

/// Takes each row's mean off its items.
struct Centre {
    void operator()(Acc const& acc, View<int, 2, int> out, View<int const, 2, int> in) const {
        auto const [rows, columns] = in.extents();
        for (int const y : onAcc::makeIdxMap(acc, worker::blocksInGrid, rows)) {
            int sum = 0;
            for (int const x : onAcc::makeIdxMap(acc, worker::threadsInBlock, columns)) sum += in(y, x);
            int const mean = algo::block::reduce(acc, sum) / columns;
            for (int const x : onAcc::makeIdxMap(acc, worker::threadsInBlock, columns)) out(y, x) = in(y, x) - mean;
        }
    }
};

void centreLoop(int* out, int const* in, int rows, int columns) {
#pragma omp parallel for
    for (int y = 0; y < rows; ++y) {
        int sum = 0;
        for (int x = 0; x < columns; ++x) sum += in[y * columns + x];
        int const mean = sum / columns;
        for (int x = 0; x < columns; ++x) out[y * columns + x] = in[y * columns + x] - mean;
    }
}

/// Into bins in shared memory.
struct CountBytes {
    void operator()(Acc const& acc, View<int, 2, int> out, View<int const, 2, int> in) const {
        auto& bins = *onAcc::shared<Pack<int, 256>>(acc);
        for (auto const bin : onAcc::makeIdxMap(acc, worker::threadsInBlock, 256U)) bins[bin] = 0;
        onAcc::sync(acc, scope::block);
        for (int const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, in.size()))
            onAcc::atomicAdd(acc, &bins[in.data()[i] & 255], 1, scope::block);
        onAcc::sync(acc, scope::block);
        for (auto const bin : onAcc::makeIdxMap(acc, worker::threadsInBlock, 256U))
            onAcc::atomicAdd(acc, &out(0, bin), bins[bin]);
    }
};

void countLoop(int* out, int const* in, int n) {
#pragma omp parallel for reduction(+ : out[ : 256])
    for (int i = 0; i < n; ++i) ++out[in[i] & 255];
}

template <class T, class Kernel, class Loop>
void compareNest(std::string const& name, Vec<2, int> extents, onHost::Cover shape, Kernel kernel, Loop loop) {
    compare("cpu/blocks/" + name, 0.8, [=](Queue const& queue) {
        auto const size = static_cast<std::size_t>(extents.product());
        auto const ours = randomBuffer<T>(queue, size, 9), theirs = randomBuffer<T>(queue, size, 9);
        auto const in = randomBuffer<T>(queue, size, 1000);
        View<T, 2, int> const out{ours.data(), extents}, from{in.data(), extents};
        return Contest{
            1e-9 * static_cast<double>(size),
            "G items/s",
            onQueue(queue, [=] { queue.enqueue(shape, kernel, out, from); }),
            {{"OpenMP", onQueue(queue, [=] { queue.enqueueHost([=] { loop(theirs.data(), in.data()); }); })}},
            21,
            sameContents(queue, ours, theirs)};
    });
}

template <class Work>
double secondsOf(Work const& work) {
    auto const start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

/// So many switches round a ring of fibers that do nothing else.
double switchRound(unsigned fibers, std::size_t switches) {
    using namespace boost::context::detail;
    static struct {
        std::vector<fcontext_t> contexts; ///< the last is the caller's
        std::size_t fibers, left, previous, running;
    } ring;
    constexpr std::size_t stackBytes = 4096 + 192;
    std::vector<char> stacks(fibers * stackBytes);
    ring = {std::vector<fcontext_t>(fibers + 1), fibers, switches, fibers, 0};
    auto const run = [](transfer_t from) {
        for (;;) {
            ring.contexts[ring.previous] = from.fctx;
            ring.previous = ring.running++;
            if (ring.running == ring.fibers) ring.running = 0;
            from = jump_fcontext(ring.contexts[--ring.left == 0 ? ring.fibers : ring.running], nullptr);
        }
    };
    for (std::size_t i = 0; i < fibers; ++i)
        ring.contexts[i] = make_fcontext(stacks.data() + (i + 1) * stackBytes, stackBytes, run);
    return secondsOf([] { jump_fcontext(ring.contexts[0], nullptr); });
}

/// One block, and so one core.
void compareBarrier(unsigned threads, unsigned fibers) {
    std::string const baseline = "switches among " + std::to_string(fibers);
    compare("cpu/block barrier/" + std::to_string(threads) + ", " + baseline, 0.5, [=](Queue const& queue) {
        constexpr std::size_t barriers = 1000;
        auto const kernel = [](Acc const& acc) {
            for (std::size_t i = 0; i < barriers; ++i) onAcc::sync(acc, scope::block);
        };
        return Contest{1e-6 * barriers * threads,
                       "million threads/s",
                       onQueue(queue, [=] { queue.enqueue(ThreadSpec{.threads = threads}, kernel); }),
                       {{baseline, [=] { return switchRound(fibers, barriers * threads); }}}};
    });
}

/// The baseline runs on the queue's thread, since a second team would make OpenMP's threads sleep between loops.
Contest smallLoops(Queue const& queue, int size) {
    constexpr int loops = 5000;
    auto const ours = randomBuffer<float>(queue, static_cast<std::size_t>(size), 1);
    auto const theirs = randomBuffer<float>(queue, static_cast<std::size_t>(size), 1);
    auto const launchAndWait = [=] {
        for (int loop = 0; loop < loops; ++loop) {
            algo::forEach(queue, size, [cells = ours.view()](int i) { cells[i] += 1; });
            queue.wait();
        }
    };
    auto const byHand = [=, cells = theirs.data()] {
        for (int loop = 0; loop < loops; ++loop) {
#pragma omp parallel for
            for (int i = 0; i < size; ++i) cells[i] += 1;
        }
    };
    return {1e-6 * loops,
            "million loops/s",
            [=] {
                std::this_thread::sleep_for(std::chrono::milliseconds{50}); // until the baseline's team stops spinning
                return secondsOf(launchAndWait);
            },
            {{"OpenMP", onQueue(queue, [=] { queue.enqueueHost(byHand); })}},
            9,
            sameContents(queue, ours, theirs)};
}

Cases const cases{[] {
    constexpr int n = 4000;
    compareNest<float>("transpose", {n, n}, onHost::coverBlocks(Vec{n, n} / side), Transpose{},
                       [](auto out, auto in) { transposeLoop(out, in, n); });
    for (int const columns : {100, 4000})
        compareNest<int>("centred rows of " + std::to_string(columns), {n * n / columns, columns},
                         onHost::coverBlocks(n * n / columns), Centre{},
                         [=](auto out, auto in) { centreLoop(out, in, n * n / columns, columns); });
    compareNest<int>("counted bytes", {n, n}, onHost::cover(n * n), CountBytes{},
                     [](auto out, auto in) { countLoop(out, in, n * n); });
    for (unsigned const threads : {256U, 1024U})
        for (unsigned const fibers : {2U, threads}) compareBarrier(threads, fibers);
    for (int const size : {1000, 100'000})
        compare("cpu/launch and wait/" + std::to_string(size), 0.5,
                [=](Queue const& queue) { return smallLoops(queue, size); });
}};

} // namespace
} // namespace bench
