#pragma once

#include "atomic/trial.hpp"

// A seed picks a kernel, a launch shape, some cells, and a list of atomics for each thread. The values that each
// cell's atomics return must then form one serial order.
namespace test::fuzz {

struct Step {
    std::uint64_t operand, old;
    std::uint16_t offset; ///< the cell's, in bytes
    std::uint8_t type, variant;
    std::uint8_t depth; ///< of the recursion, or the turns of a loop that comes first
    bool leaves;        ///< the thread stops here, with steps still to go
};

struct Work {
    View<unsigned, 2> memory; ///< one row for all blocks, or a row for each to keep in shared memory
    View<unsigned const> starts;
    View<Step> steps;
    bool inShared;
};

/// `either` hides from the compiler where the pointer leads.
enum class Where { global, shared, either };

struct Program {
    std::string name;
    Where where;
    std::vector<std::vector<Subject>> variantsOfTypes;
    void (*launch)(Queue const&, ThreadSpec const&, Work const&);
};

/// Runs CRIA_FUZZ_SEEDS seeds from CRIA_FUZZ_FIRST on, and stops at the first that is wrong.
void trySeeds(std::vector<Program> const& programs);

} // namespace test::fuzz
