#include "atomic/trial.hpp"

#include <cmath>
#include <cstring>
#include <map>
#include <random>
#include <set>

namespace test {
namespace {

using Word = std::uint64_t;

/// A plain serial model of one subject.
class Model {
public:
    explicit Model(Subject const& subject) : subject_{subject}, mask_{~Word{0} >> (64 - 8 * subject.bytes)} {}

    [[nodiscard]] Word apply(Word old, Word operand) const {
        if (subject_.op == Op::exch) return operand;
        return floating() ? applyFloating(old, operand) : applyInteger(old, operand) & mask_;
    }

    /// Hardware is free to choose a NaN's payload.
    [[nodiscard]] Word canonical(Word bits) const {
        return floating() && std::isnan(subject_.toDouble(bits)) ? mask_ : bits;
    }

    [[nodiscard]] std::vector<Word> awkwardValues() const {
        Word const sign = mask_ / 2 + 1;
        if (!floating()) return {0, 1, 2, 5, 7, sign - 1, sign, sign + 1, mask_ - 1, mask_};
        std::vector<Word> values{mask_, sign - 1};
        for (double const value : {0.0, 1.0, 2.5, 1000.0, HUGE_VAL})
            values.insert(values.end(), {subject_.fromDouble(value), subject_.fromDouble(-value)});
        return values;
    }

    /// An operand that keeps the cell moving.
    [[nodiscard]] Word operand(std::mt19937_64& random, std::size_t index) const {
        if (!floating()) {
            if (subject_.op == Op::bitAnd) return ~(Word{1} << random() % 512 % 64) & mask_;
            if (subject_.op == Op::bitOr) return Word{1} << random() % 64 & mask_;
            return (subject_.op == Op::mul ? random() | 1U : random()) & mask_;
        }
        // A sum that may be reassociated has to be exact, even in BFloat16.
        if (subject_.reassociates) return subject_.fromDouble(index % 37 == 0 ? 1 : 0);
        double const sign = random() % 2 == 0 ? 1 : -1;
        if (subject_.op == Op::mul)
            return subject_.fromDouble(sign * std::exp2(static_cast<double>(random() % 33) / 256 - 0.0625));
        return subject_.fromDouble(sign * static_cast<double>(random() % 4096) / 64);
    }

    [[nodiscard]] Word start() const {
        return floating() ? subject_.fromDouble(1) : subject_.op == Op::bitAnd ? mask_ : 1;
    }

private:
    [[nodiscard]] bool floating() const { return subject_.kind == Kind::floating; }

    [[nodiscard]] bool less(Word a, Word b) const {
        Word const flip = subject_.kind == Kind::signedInteger ? mask_ / 2 + 1 : 0;
        return (a ^ flip) < (b ^ flip);
    }

    [[nodiscard]] Word applyInteger(Word old, Word operand) const {
        switch (subject_.op) {
        case Op::add:
            return old + operand;
        case Op::sub:
            return old - operand;
        case Op::mul:
            return old * operand;
        case Op::min:
            return less(operand, old) ? operand : old;
        case Op::max:
            return less(old, operand) ? operand : old;
        case Op::bitAnd:
            return old & operand;
        case Op::bitOr:
            return old | operand;
        case Op::bitXor:
            return old ^ operand;
        case Op::inc:
            return less(old, operand) ? old + 1 : 0;
        case Op::dec:
            return old == 0 || less(operand, old) ? operand : old - 1;
        case Op::cas:
            return old == operand % 4 ? operand / 4 % 4 : old;
        default:
            return old * 3 + operand;
        }
    }

    // Double has enough digits that rounding twice gives what rounding once would.
    [[nodiscard]] Word applyFloating(Word old, Word operand) const {
        double const a = subject_.toDouble(old);
        double const b = subject_.toDouble(operand);
        if (subject_.op == Op::add) return subject_.fromDouble(a + b);
        if (subject_.op == Op::sub) return subject_.fromDouble(a - b);
        if (subject_.op == Op::mul) return subject_.fromDouble(a * b);
        if (std::isnan(b)) return old;
        if (std::isnan(a)) return operand;
        bool const operandIsLess = b < a || (b == a && std::signbit(b));
        return operandIsLess == (subject_.op == Op::min) ? operand : old;
    }

    Subject const& subject_;
    Word mask_;
};

/// Runs the updates, fills in their old values, and returns the cells.
std::vector<Word> run(Queue const& queue, Subject const& subject, std::vector<Word> cells, std::vector<Update>& updates,
                      bool inShared) {
    std::vector<unsigned> words(ceilDiv(cells.size() * subject.bytes, 4U));
    auto const at = [&](std::size_t cell) { return reinterpret_cast<char*>(words.data()) + cell * subject.bytes; };
    for (std::size_t cell = 0; cell < cells.size(); ++cell) std::memcpy(at(cell), &cells[cell], subject.bytes);

    // No more threads than the scope holds, and always a partial warp.
    ThreadSpec spec{.blocks = 12, .threads = 250, .sharedBytes = words.size() * 4};
    if (inShared || subject.scopeWidth <= scope::Cluster::width) spec.blocks = 1;
    if (subject.scopeWidth == scope::Warp::width) spec.threads = 29;

    auto const memory = onHost::upload(queue, words);
    auto const work = onHost::upload(queue, updates);
    subject.launch(queue, spec, {memory, work, inShared});
    onHost::memcpy(queue, words, memory);
    onHost::memcpy(queue, updates, work);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) std::memcpy(&cells[cell], at(cell), subject.bytes);
    return cells;
}

/// Each update is an edge from its old value to its new one, and a serial order is a path over all of the edges.
bool formsSerialOrder(Model const& model, std::vector<Update> const& updates, unsigned cell, Word first, Word last) {
    std::map<Word, int> balance;
    std::map<Word, std::vector<Word>> edges;
    ++balance[model.canonical(first)];
    --balance[model.canonical(last)];
    for (Update const& update : updates) {
        if (update.cell != cell) continue;
        Word const next = model.canonical(model.apply(update.old, update.operand));
        --balance[model.canonical(update.old)];
        ++balance[next];
        edges[model.canonical(update.old)].push_back(next);
    }
    for (std::vector<Word> reached{model.canonical(first)}; !reached.empty();) {
        auto const node = edges.extract(reached.back());
        reached.pop_back();
        if (node) reached.insert(reached.end(), node.mapped().begin(), node.mapped().end());
    }
    return edges.empty() &&
           std::all_of(balance.begin(), balance.end(), [](auto const& entry) { return entry.second == 0; });
}

void contend(Queue const& queue, Subject const& subject, bool inShared, std::vector<unsigned> const& targets) {
    Model const model{subject};
    std::mt19937_64 random{2026};
    // As a Half or a float the filler is a NaN, whose payload a packed add would spoil.
    std::vector<Word> before(8, 0x7e01'7e01'7fc1'7e01U & ~Word{0} >> (64 - 8 * subject.bytes));
    for (unsigned const cell : targets) before[cell] = model.start();
    std::vector<Update> updates(inShared ? 1500 : 4000);
    for (std::size_t i = 0; i < updates.size(); ++i)
        updates[i] = {model.operand(random, i), 0,
                      random() % 5 == 0 ? Update::idle : targets[random() % targets.size()]};

    auto const cells = run(queue, subject, before, updates, inShared);
    for (unsigned cell = 0; cell < cells.size(); ++cell) {
        if (std::find(targets.begin(), targets.end(), cell) == targets.end())
            EXPECT_EQ(cells[cell], before[cell]) << "neighbour " << cell;
        else EXPECT_TRUE(formsSerialOrder(model, updates, cell, before[cell], cells[cell])) << "cell " << cell;
    }
}

void tryPairs(Queue const& queue, Subject const& subject, bool inShared) {
    Model const model{subject};
    std::mt19937_64 random{7};
    std::vector<Word> values = model.awkwardValues();
    for (std::size_t i = 0; i < 6; ++i) values.push_back(model.operand(random, i));
    std::vector<Word> before;
    std::vector<Update> updates;
    for (Word const old : values) {
        for (Word const operand : values) {
            updates.push_back({operand, 0, static_cast<unsigned>(before.size())});
            before.push_back(old);
        }
    }
    auto const cells = run(queue, subject, before, updates, inShared);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        ASSERT_EQ(updates[i].old, before[i]) << std::hex << "operand " << updates[i].operand;
        ASSERT_EQ(model.canonical(cells[i]), model.canonical(model.apply(before[i], updates[i].operand)))
            << std::hex << before[i] << " with " << updates[i].operand;
    }
}

} // namespace

void tryOut(Queue const& queue, Subject const& subject) {
    for (bool const inShared : {false, true}) {
        SCOPED_TRACE(subject.name + (inShared ? " in shared memory" : " in global memory"));
        contend(queue, subject, inShared, {2});
        contend(queue, subject, inShared, {1, 2, 3, 5});
        tryPairs(queue, subject, inShared);
    }
}

} // namespace test
