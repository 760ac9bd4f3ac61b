#pragma once

#include "support.hpp"

#include <functional>

// The part of the atomic matrix that needs no template, so that it is compiled once. Values travel as their bits.
namespace test {

struct Update {
    std::uint64_t operand, old;
    unsigned cell; ///< or `idle`, which makes lanes diverge
    static constexpr unsigned idle = ~0U;
};

struct Trial {
    View<unsigned> memory;
    View<Update> updates;
    bool inShared;
};

enum class Kind { unsignedInteger, signedInteger, floating };
enum class Op { add, sub, mul, min, max, bitAnd, bitOr, bitXor, exch, inc, dec, cas, update, load };

struct Subject {
    std::string name;
    Op op;
    Kind kind;
    unsigned bytes;
    int scopeWidth;
    bool reassociates;
    double (*toDouble)(std::uint64_t);
    std::uint64_t (*fromDouble)(double);
    void (*launch)(Queue const&, ThreadSpec const&, Trial const&) = nullptr;
};

/// Thousands of threads on a few cells: the old values must form one serial order from the first value to the
/// last, and the cells between them must not change. Then one update each on pairs of awkward values.
void tryOut(Queue const& queue, Subject const& subject);

} // namespace test
