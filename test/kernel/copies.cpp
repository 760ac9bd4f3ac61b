#include "support.hpp"

namespace test {

using Byte = unsigned char;

std::vector<Byte> noise(std::size_t size) {
    std::vector<Byte> bytes(size);
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<Byte>(scramble(i) % 255);
    return bytes;
}

enum class Completion { waitCopies, arriveOnCopies, noInc };

/// Each thread copies a run of its own length and alignment, and then checks its neighbour's, margins included.
template <class T>
struct RaggedCopies {
    static constexpr unsigned threads = 70;
    static constexpr unsigned room = 96 / sizeof(T);
    static constexpr T untouched = static_cast<T>(~T{0});

    struct Shared {
        alignas(16) T slots[threads][room];
        onAcc::Barrier<scope::Block> barrier;
    };
    struct Run {
        unsigned to, from, count;
    };

    static CRIA_FN_ACC Run runOf(unsigned thread, unsigned phase) {
        unsigned const bits = scramble(thread * 100 + phase);
        unsigned const to = bits % (room / 3);
        return {to, phase % 2 == 0 ? to : bits / 64 % 100, bits / 8192 % (room - to)};
    }

    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> errors, T const* source, Completion completion) const {
        auto* const shared = onAcc::shared<Shared>(acc);
        unsigned const self = acc.threadIndex();
        if (self == 0) shared->barrier.init(acc, threads);

        for (unsigned phase = 0; phase < 12; ++phase) {
            for (T& slot : shared->slots[self]) slot = untouched;
            onAcc::sync(acc, scope::block);
            dawdle(acc, errors, phase);
            Run const own = runOf(self, phase);
            onAcc::memcpyAsync(acc, shared->slots[self] + own.to, source + own.from, own.count);
            complete(acc, shared->barrier, completion, phase);

            unsigned const other = (self + 37) % threads;
            Run const run = runOf(other, phase);
            for (unsigned i = 0; i < room; ++i)
                expect(acc, errors,
                       shared->slots[other][i] == (i - run.to < run.count ? source[run.from + i - run.to] : untouched));
            onAcc::sync(acc, scope::block);
        }
    }

    static CRIA_FN_ACC void complete(Acc const& acc, onAcc::Barrier<scope::Block>& barrier, Completion completion,
                                     unsigned phase) {
        if (completion == Completion::waitCopies) {
            onAcc::waitCopies(acc);
            onAcc::sync(acc, scope::block);
        } else if (completion == Completion::arriveOnCopies) {
            barrier.arriveOnCopies(acc);
            barrier.arriveAndWait(acc);
        } else {
            barrier.arriveOnCopiesNoInc(acc);
            barrier.waitParity(acc, phase % 2);
        }
    }
};

void expectRaggedCopies(Queue const& queue, Completion completion) {
    auto const source = onHost::upload(queue, noise(1024));
    ThreadSpec const spec{.blocks = 3, .threads = 70};
    EXPECT_EQ(errorsIn(queue, spec, RaggedCopies<Byte>{}, source.data(), completion), 0U);
    EXPECT_EQ(errorsIn(queue, spec, RaggedCopies<unsigned>{}, reinterpret_cast<unsigned*>(source.data()), completion),
              0U);
}

DEVICE_TEST(MemcpyAsync, OfAnySizeAndAlignmentEndsAtWaitCopies) { expectRaggedCopies(queue, Completion::waitCopies); }
DEVICE_TEST(MemcpyAsync, HoldsUpThePhaseThatItIsTiedTo) { expectRaggedCopies(queue, Completion::arriveOnCopies); }
DEVICE_TEST(MemcpyAsync, NoIncIsTheArrivalEvenWithNoCopy) { expectRaggedCopies(queue, Completion::noInc); }

/// Reverses each tile of the input. A producer's ordinary write gives the tile's length.
template <unsigned Stages>
struct ReverseTiles {
    struct Shared {
        alignas(16) Byte tiles[Stages][512];
        std::size_t lengths[Stages];
        onAcc::Pipeline<Stages> pipeline;
    };

    CRIA_FN_ACC void operator()(Acc const& acc, View<Byte> out, View<Byte const> in, std::size_t tile,
                                bool specialised) const {
        auto* const shared = onAcc::shared<Shared>(acc);
        // A first life, which leaves a phase behind.
        auto earlier = shared->pipeline.start(acc);
        earlier.acquire(acc);
        earlier.commit(acc);
        earlier.wait(acc);
        shared->pipeline.stop(acc);

        auto ring = specialised ? shared->pipeline.start(acc, 1) : shared->pipeline.start(acc);
        unsigned const firstConsumer = specialised ? onAcc::warp::size(acc) : 0;
        std::size_t const step = acc.blocksPerGrid() * tile;

        std::size_t next = acc.blockIndex() * tile;
        for (std::size_t at = next; at < in.size(); at += step) {
            for (; ring.isProducer(acc) && next < in.size() && next < at + Stages * step; next += step) {
                unsigned const stage = ring.acquire(acc);
                std::size_t const length = math::min(tile, in.size() - next);
                ring.copy(acc, shared->tiles[stage], &in[next], length);
                if (acc.threadIndex() == 3) shared->lengths[stage] = length;
                ring.commit(acc);
            }
            if (acc.threadIndex() < firstConsumer) continue;
            unsigned const stage = ring.wait(acc);
            std::size_t const length = shared->lengths[stage];
            for (std::size_t i = acc.threadIndex() - firstConsumer; i < length;
                 i += acc.threadsPerBlock() - firstConsumer)
                out[at + i] = shared->tiles[stage][length - 1 - i];
            ring.release(acc);
        }
    }
};

DEVICE_TEST(Pipeline, DeliversEveryTileWhateverItsSizeStagesAndRoles) {
    auto const input = noise(20'011);
    auto const in = onHost::upload(queue, input);
    ThreadSpec const spec{.blocks = 3, .threads = 150};
    for (std::size_t const tile : {512U, 500U, 333U}) {
        auto expected = input;
        for (std::size_t at = 0; at < input.size(); at += tile)
            std::reverse(expected.data() + at, expected.data() + std::min(at + tile, input.size()));
        for (bool const specialised : {false, true}) {
            EXPECT_EQ(after(queue, spec, std::vector<Byte>(input.size()), ReverseTiles<1>{}, in, tile, specialised),
                      expected)
                << tile;
            EXPECT_EQ(after(queue, spec, std::vector<Byte>(input.size()), ReverseTiles<3>{}, in, tile, specialised),
                      expected)
                << tile;
        }
    }
}

} // namespace test
