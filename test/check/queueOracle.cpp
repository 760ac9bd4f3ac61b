#include "findings.hpp"

#include <atomic>
#include <bitset>
#include <optional>
#include <random>
#include <thread>

// Random programs of queues, events, graphs and host threads, against a graph of what the manual says orders what.
namespace test::queues {
namespace {

constexpr unsigned queueCount = 3, threadCount = 2, bytes = 24;

enum class Op {
    read,
    write,
    add,
    copy,
    fill,
    functionReads,
    functionWrites,
    replay, // work
    hostReads,
    hostWrites,
    record,
    waitFor,
    waitEvent,
    waitQueue,
    signal,
    receive,
    dawdle
};

struct Bytes {
    unsigned first, count;
    [[nodiscard]] bool overlaps(Bytes other) const {
        return first < other.first + other.count && other.first < first + count;
    }
};

/// A replay reads `from` on a branch and writes `to` on the trunk.
struct Step {
    Op op;
    unsigned thread, queue, slot;
    Bytes to, from;
};

using Program = std::vector<Step>;

Program randomProgram(std::mt19937& random) {
    auto const below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
    unsigned const threads = 1 + below(threadCount);
    Program program(10 + below(25));
    for (Step& step : program) {
        unsigned const count = 1 + below(5), half = below(2) * bytes / 2;
        step = {static_cast<Op>(below(2) == 0 ? below(10) : 10 + below(7)),
                below(threads),
                below(queueCount),
                below(2),
                {half + below(bytes / 2 - count), count},
                {bytes / 2 - half + below(bytes / 2 - count), count}};
    }
    return program;
}

/// The later step of some pair that races.
std::optional<unsigned> findRace(Program const& program) {
    using Past = std::bitset<64>;
    std::array<Past, threadCount> threads;
    std::array<Past, queueCount> queues;
    std::array<Past, 2> events, signals;
    auto const touches = [&](Step const& step) {
        struct Touch {
            Bytes bytes;
            bool writes;
        };
        if (step.op == Op::copy || step.op == Op::replay)
            return std::vector<Touch>{{step.to, true}, {step.from, false}};
        if (step.op > Op::hostWrites) return std::vector<Touch>{};
        return std::vector<Touch>{
            {step.to, step.op != Op::read && step.op != Op::functionReads && step.op != Op::hostReads}};
    };
    for (unsigned i = 0; i < program.size(); ++i) {
        Step const& step = program[i];
        Past &thread = threads[step.thread], &queue = queues[step.queue];
        bool const enqueues =
            step.op <= Op::replay || step.op == Op::record || step.op == Op::waitFor || step.op == Op::dawdle;
        if (enqueues) queue |= thread;
        if (step.op == Op::record) events[step.slot] = queue;
        if (step.op == Op::waitFor) queue |= events[step.slot];
        if (step.op == Op::waitEvent) thread |= events[step.slot];
        if (step.op == Op::waitQueue) thread |= queue;
        if (step.op == Op::signal) signals[step.slot] |= thread;
        if (step.op == Op::receive) thread |= signals[step.slot];
        Past& past = enqueues ? queue : thread;
        for (unsigned earlier = 0; earlier < i; ++earlier) {
            if (past[earlier] || (step.op == Op::add && program[earlier].op == Op::add)) continue;
            for (auto const a : touches(program[earlier]))
                for (auto const b : touches(step))
                    if (a.bytes.overlaps(b.bytes) && (a.writes || b.writes)) return i;
        }
        past.set(i);
    }
    return {};
}

/// The threads take their steps in the program's order, by means that the checker does not see.
[[gnu::noinline]] __attribute__((no_sanitize("thread"))) void awaitTurn(unsigned volatile* turn, unsigned step,
                                                                        bool passes) {
    while (!passes && *turn != step) std::this_thread::yield();
    if (passes) *turn = step + 1;
}

struct Touch {
    Op op;
    std::uint8_t volatile* cells;

    void operator()(Acc const& acc, unsigned i) const {
        if (op == Op::add) onAcc::atomicAdd(acc, const_cast<std::uint8_t*>(cells + i), 1);
        else one(i);
    }
    void one(unsigned i) const {
        if (op == Op::read || op == Op::functionReads || op == Op::hostReads) [[maybe_unused]]
            std::uint8_t const seen = cells[i];
        else cells[i] = 1;
    }
    void all(unsigned count) const {
        for (unsigned i = 0; i < count; ++i) one(i);
    }
};

class Interpreter {
public:
    explicit Interpreter(Program const& program) : program_{program} {
        std::fill_n(memory_.data(), bytes, 0);
        for (Step const& step : program) {
            if (step.op != Op::replay) continue;
            graphs_.emplace_back(device_, [&](Queue const& trunk) {
                algo::forEach(trunk.branch(), step.from.count, Touch{Op::read, &memory_[step.from.first]});
                onHost::fill(trunk, viewOf(step.to), 0);
            });
        }
    }

    bool findsARace() {
        std::thread other{[this] { run(1); }};
        run(0);
        other.join();
        for (Queue const& queue : queues_) found_[0] += findingsOf([&] { queue.wait(); });
        return !(found_[0] + found_[1]).empty();
    }

private:
    [[nodiscard]] View<std::uint8_t> viewOf(Bytes range) const { return memory_.subView({range.first}, {range.count}); }

    void run(unsigned thread) {
        for (unsigned i = 0; i < program_.size(); ++i) {
            if (program_[i].thread != thread) continue;
            awaitTurn(&turn_, i, false);
            found_[thread] += findingsOf([&] { take(program_[i]); });
            awaitTurn(&turn_, i, true);
        }
    }

    void take(Step const& step) {
        Queue const& queue = queues_[step.queue];
        Touch const touch{step.op, &memory_[step.to.first]};
        auto& event = events_[step.slot];
        if (step.op <= Op::add) algo::forEach(queue, step.to.count, touch);
        else if (step.op == Op::copy) onHost::memcpy(queue, viewOf(step.to), viewOf(step.from));
        else if (step.op == Op::fill) onHost::fill(queue, viewOf(step.to), 2);
        else if (step.op <= Op::functionWrites) queue.enqueueHost([=] { touch.all(step.to.count); });
        else if (step.op == Op::replay) queue.enqueue(graphs_[replays_++]);
        else if (step.op <= Op::hostWrites) touch.all(step.to.count);
        else if (step.op == Op::record) event = queue.record();
        else if (step.op == Op::waitFor) queue.waitFor(event);
        else if (step.op == Op::waitEvent) event.wait();
        else if (step.op == Op::waitQueue) queue.wait();
        else if (step.op == Op::signal) signals_[step.slot].fetch_add(1, std::memory_order_release);
        else if (step.op == Op::receive) static_cast<void>(signals_[step.slot].load(std::memory_order_acquire));
        else queue.enqueueHost([] { std::this_thread::sleep_for(std::chrono::microseconds{300}); });
    }

    Program const& program_;
    onHost::Device device_;
    onHost::Buffer<std::uint8_t> memory_ = onHost::allocPinned<std::uint8_t>(device_, bytes);
    std::array<Queue, queueCount> queues_{Queue{device_}, Queue{device_}, Queue{device_}};
    std::array<onHost::Event, 2> events_{queues_[0].record(), queues_[0].record()};
    std::array<std::atomic<unsigned>, 2> signals_{};
    std::vector<onHost::Graph> graphs_;
    std::array<std::string, threadCount> found_;
    unsigned turn_ = 0, replays_ = 0;
};

// Each program loses one racing step after another, so that the last runs turn on a single pair.
TEST(Check, AgreesWithAnOracleOnRandomProgramsOfQueues) {
    unsigned racy = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
        std::mt19937 random{seed};
        for (Program program = randomProgram(random);; ++racy) {
            auto const race = findRace(program);
            ASSERT_EQ(Interpreter{program}.findsARace(), race.has_value())
                << "seed " << seed << ", " << program.size() << " steps";
            if (!race) break;
            program.erase(program.begin() + *race);
        }
    }
    EXPECT_GT(racy, 800U);
}

} // namespace
} // namespace test::queues
