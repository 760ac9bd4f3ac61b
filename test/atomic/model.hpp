#pragma once

#include "atomic/trial.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

namespace test {

using Word = std::uint64_t;

/// A plain serial model of one subject.
class Model {
public:
    explicit Model(Subject const& subject) : subject_{subject}, mask_{~Word{0} >> (64 - 8 * subject.bytes)} {}

    [[nodiscard]] Word apply(Word old, Word operand) const {
        if (subject_.op == Op::exch) return operand;
        if (subject_.op == Op::load) return old;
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
        if (subject_.op == Op::update) return subject_.fromDouble(b - a);
        if (std::isnan(b)) return old;
        if (std::isnan(a)) return operand;
        bool const operandIsLess = b < a || (b == a && std::signbit(b));
        return operandIsLess == (subject_.op == Op::min) ? operand : old;
    }

    Subject const& subject_;
    Word mask_;
};

/// The updates of one cell. Each is an edge from its old value to its new one, and a serial order is a path over all
/// of the edges.
class Chain {
public:
    void add(Model const& model, Word old, Word operand) {
        Word const next = model.canonical(model.apply(old, operand));
        --balance_[model.canonical(old)];
        ++balance_[next];
        edges_[model.canonical(old)].push_back(next);
    }

    /// Uses the edges up.
    bool leads(Word first, Word last) {
        ++balance_[first];
        --balance_[last];
        for (std::vector<Word> reached{first}; !reached.empty();) {
            auto const node = edges_.extract(reached.back());
            reached.pop_back();
            if (node) reached.insert(reached.end(), node.mapped().begin(), node.mapped().end());
        }
        return edges_.empty() && std::ranges::all_of(balance_, [](auto const& entry) { return entry.second == 0; });
    }

private:
    std::map<Word, int> balance_;
    std::map<Word, std::vector<Word>> edges_;
};

} // namespace test
