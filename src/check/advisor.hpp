#pragma once

#include "check/report/advice.hpp"

#include <span>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// Puts the accesses of a warp's lanes, which run one after another here, together into the requests that a GPU would
/// make, and counts what those cost.
class Advisor {
public:
    struct Instruction {
        void const* returnAddress;
        Traffic traffic;
        std::size_t bytes;

        auto operator<=>(Instruction const&) const = default;
    };

    Advisor(std::uint32_t threads, std::uint32_t warpSize) : threads_{threads}, warpSize_{warpSize} {}

    void note(std::uint32_t block, std::uint32_t thread, Instruction const& instruction, std::uintptr_t address);
    /// All threads of the block have met, or ended.
    void regroup(std::uint32_t block);
    void report(std::string const& kernel) const;

private:
    struct Visit {
        std::uintptr_t address;
        std::uint64_t round; ///< how often the thread had run its busiest instruction
    };
    /// One thread's runs of one instruction. Only the first ones are kept.
    struct Trail {
        std::vector<Visit> visits;
        std::uint64_t count = 0;
    };
    struct Block {
        std::map<Instruction, std::vector<Trail>> trails;
        std::vector<std::uint64_t> rounds;
    };

    /// Which of the lanes' visits are taken to be one request.
    enum class Guess {
        sameCount, ///< each lane's n-th, as after loops of different lengths
        sameRound, ///< as under a condition in a loop
        adjacent,  ///< likewise, where nothing outside the condition marks the rounds
    };

    static Tally tallyOf(Instruction const& instruction, std::span<Trail const> lanes, Guess guess);

    std::uint32_t threads_, warpSize_;
    std::map<std::uint32_t, Block> blocks_;
    std::map<Instruction, Tally> tallies_;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
