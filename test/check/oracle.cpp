#include "findings.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <optional>
#include <random>

// Random programs, against the memory model spelt out as a graph over the events of the run that the checker saw.
namespace test {
namespace {

enum class Op { read, write, load, store, add, fence, syncWarp, syncBlock, syncCluster };

struct Step {
    Op op;
    unsigned actor, cell, scope; // A barrier's actor is any member.
    bool acquires, releases;
};

// Two lanes of each of two warps act, in each of four blocks, in two clusters.
constexpr unsigned actors = 16;
constexpr unsigned maxEvents = 512;
unsigned distance(unsigned a, unsigned b) { return a / 2 == b / 2 ? 0 : a / 4 == b / 4 ? 1 : a / 8 == b / 8 ? 2 : 3; }
bool isBarrier(Step const& step) { return step.op >= Op::syncWarp; }
bool isAtomic(Step const& step) { return step.op >= Op::load && step.op <= Op::add; }
bool writes(Step const& step) { return step.op == Op::write || step.op == Op::store || step.op == Op::add; }
bool takesPart(Step const& step, unsigned actor) {
    return isBarrier(step) ? distance(step.actor, actor) <= step.scope : step.actor == actor;
}

struct Trace {
    unsigned count;
    unsigned steps[maxEvents];
};

/// Hidden from the checker. A thread keeps its turn from here until its step has taken effect.
[[gnu::noinline]] __attribute__((no_sanitize("thread"))) void note(Trace* trace, unsigned step) {
    trace->steps[trace->count++] = step;
}

struct Interpret {
    template <class Scope, class Order>
    static void atomicStep(Acc const& acc, Step step, std::uint8_t* cell) {
        if constexpr (!Order::releases)
            if (step.op == Op::load) onAcc::atomicLoad(acc, cell, Scope{}, Order{});
        if constexpr (!Order::acquires)
            if (step.op == Op::store) onAcc::atomicStore(acc, cell, 1, Scope{}, Order{});
        if constexpr (Order::acquires || Order::releases)
            if (step.op == Op::fence) onAcc::memFence(acc, Scope{}, Order{});
        if (step.op == Op::add) onAcc::atomicAdd(acc, cell, 1, Scope{}, Order{});
    }

    template <class Scope>
    static void scopedStep(Acc const& acc, Step step, std::uint8_t* cell) {
        if (step.acquires && step.releases) atomicStep<Scope, order::AcqRel>(acc, step, cell);
        else if (step.acquires) atomicStep<Scope, order::Acquire>(acc, step, cell);
        else if (step.releases) atomicStep<Scope, order::Release>(acc, step, cell);
        else atomicStep<Scope, order::Relaxed>(acc, step, cell);
    }

    void operator()(Acc const& acc, View<std::uint8_t> cells, View<Step> program, Trace* trace) const {
        unsigned const lane = onAcc::warp::lane(acc);
        auto const actor = static_cast<unsigned>(acc.blockIndex()) * 4 + onAcc::warp::index(acc) * 2 + lane % 2;
        for (unsigned i = 0; i < program.size(); ++i) {
            Step const step = program[i];
            if (!takesPart(step, actor) || (lane > 1 && !isBarrier(step))) continue;
            std::uint8_t* const cell = &cells[step.cell];
            if (!isBarrier(step)) note(trace, i);
            if (step.op == Op::syncWarp) onAcc::sync(acc, scope::warp);
            else if (step.op == Op::syncBlock) onAcc::sync(acc, scope::block);
            else if (step.op == Op::syncCluster) onAcc::sync(acc, scope::cluster);
            else if (step.op == Op::read) [[maybe_unused]]
                std::uint8_t const seen = *static_cast<std::uint8_t volatile*>(cell);
            else if (step.op == Op::write) *cell = 1;
            else if (step.scope == 0) scopedStep<scope::Warp>(acc, step, cell);
            else if (step.scope == 1) scopedStep<scope::Block>(acc, step, cell);
            else if (step.scope == 2) scopedStep<scope::Cluster>(acc, step, cell);
            else scopedStep<scope::Device>(acc, step, cell);
        }
    }
};

using Program = std::vector<Step>;
using Graph = std::vector<std::bitset<maxEvents>>;

/// Edges from each release at or before `write` to each acquire at or after `read`.
void synchronise(Program const& program, Graph& before, unsigned write, unsigned read) {
    auto const isOwn = [&](unsigned i, unsigned atomic) {
        return i == atomic || (program[i].op == Op::fence && program[i].actor == program[atomic].actor);
    };
    unsigned const needed = distance(program[write].actor, program[read].actor);
    for (unsigned from = 0; from <= write; ++from)
        for (unsigned to = read; to < program.size(); ++to)
            if (isOwn(from, write) && isOwn(to, read) && program[from].releases && program[to].acquires &&
                std::min(program[from].scope, program[to].scope) >= needed)
                before[from].set(to);
}

Graph happensBefore(Program const& program, Trace const& trace) {
    Graph before(program.size());
    for (unsigned actor = 0; actor < actors; ++actor)
        for (unsigned a = 0; a < program.size(); ++a)
            for (unsigned b = a + 1; b < program.size() && takesPart(program[a], actor); ++b)
                if (takesPart(program[b], actor)) before[a].set(b);

    for (unsigned at = 0; at < trace.count; ++at) {
        Step const& reader = program[trace.steps[at]];
        if (reader.op != Op::load && reader.op != Op::add) continue;
        for (unsigned earlier = at; earlier-- > 0;) {
            Step const& writer = program[trace.steps[earlier]];
            if (!writes(writer) || writer.cell != reader.cell) continue;
            if (isAtomic(writer)) synchronise(program, before, trace.steps[earlier], trace.steps[at]);
            if (writer.op != Op::add) break;
        }
    }
    for (unsigned via = 0; via < program.size(); ++via)
        for (auto& row : before)
            if (row[via]) row |= before[via];
    return before;
}

/// A plain store may reset a counter if it comes after the last update, and that ends a release sequence. Then all that
/// comes after the store comes after the counter's atomic writes.
void orderResets(Program const& program, Trace const& trace, Graph& before) {
    auto const releases = [&](unsigned write) {
        for (unsigned i = 0; i < write; ++i)
            if (program[i].op == Op::fence && program[i].actor == program[write].actor && program[i].releases)
                return true;
        return program[write].releases;
    };
    for (unsigned at = 0; at < trace.count; ++at) {
        unsigned const store = trace.steps[at];
        if (program[store].op != Op::write) continue;
        std::vector<unsigned> earlier; // the last one first
        for (unsigned back = at; back-- > 0;)
            if (Step const& step = program[trace.steps[back]]; writes(step) && step.cell == program[store].cell)
                earlier.push_back(trace.steps[back]);
        if (earlier.empty() || program[earlier[0]].op != Op::add || !before[earlier[0]][store]) continue;
        auto const head =
            std::ranges::find_if(earlier, [&](unsigned i) { return program[i].op != Op::add || releases(i); });
        if (head == earlier.end() || program[*head].op == Op::write || !releases(*head)) continue;
        for (unsigned const write : earlier)
            if (isAtomic(program[write])) (before[write] |= before[store]).set(store);
    }
}

/// The later step of some pair that races.
std::optional<unsigned> findRace(Program const& program, Trace const& trace) {
    Graph before = happensBefore(program, trace);
    orderResets(program, trace, before);
    for (unsigned b = 0; b < program.size(); ++b) {
        for (unsigned a = 0; a < b; ++a) {
            Step const& x = program[a];
            Step const& y = program[b];
            if (x.op > Op::add || y.op > Op::add || x.cell != y.cell || (!writes(x) && !writes(y))) continue;
            if (isAtomic(x) && isAtomic(y) && std::min(x.scope, y.scope) >= distance(x.actor, y.actor)) continue;
            if (!before[a][b] && !before[b][a]) return b;
        }
    }
    return {};
}

/// Cells 0 and 1 are mostly flags. The data shares their word and the next.
Program randomProgram(std::mt19937& random) {
    auto const below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
    std::vector<unsigned> cast(2 + below(4));
    unsigned const span = 2U << below(4);
    for (unsigned& actor : cast) actor = below(span);
    Program program(10 + below(30));
    for (Step& step : program) {
        constexpr std::array ops{Op::read,  Op::read,  Op::read,     Op::write,     Op::write,
                                 Op::load,  Op::store, Op::add,      Op::add,       Op::add,
                                 Op::fence, Op::fence, Op::syncWarp, Op::syncBlock, Op::syncCluster};
        step.op = ops[below(ops.size())];
        step.actor = cast[below(static_cast<unsigned>(cast.size()))];
        step.cell = isAtomic(step) == (below(8) != 0) ? below(2) : 3 + below(2);
        step.scope = isBarrier(step) ? static_cast<unsigned>(step.op) - static_cast<unsigned>(Op::syncWarp)
                                     : std::min(below(7), 3U);
        step.acquires = step.op != Op::store && below(4) != 0;
        step.releases = step.op != Op::load && below(4) != 0;
    }
    return program;
}

// Each program loses one racing step after another, so that the last runs turn on a single pair.
DEVICE_TEST(Check, AgreesWithABruteForceOracleOnRandomPrograms) {
    ThreadSpec const spec{.blocks = 4, .threads = queue.device().properties().warpSize + 2, .clusterBlocks = 2};
    unsigned racy = 0;
    for (unsigned seed = 0; seed < 1000; ++seed) {
        Setting const setting{"CRIA_SEED", std::to_string(seed)};
        std::mt19937 random{seed};
        for (Program program = randomProgram(random);; ++racy) {
            Trace trace{};
            ThreadSpec shape = spec;
            shape.cooperative = seed % 2 == 0;
            std::string const text = findingsOf([&] {
                after(queue, shape, std::vector<std::uint8_t>(8), Interpret{}, onHost::upload(queue, program), &trace);
            });
            auto const race = findRace(program, trace);
            ASSERT_EQ(!text.empty(), race.has_value()) << "seed " << seed << ", " << program.size() << " steps\n"
                                                       << text;
            if (!race) break;
            program.erase(program.begin() + *race);
        }
    }
    EXPECT_GT(racy, 1000U);
}

} // namespace
} // namespace test
