#pragma once

#include "check/report/lines.hpp"

#include <cstdint>
#include <map>
#include <vector>

// What the warps' requests would cost a GPU, by line, and which of them to mend.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

enum class Traffic : std::uint8_t { globalRead, globalWrite, sharedRead, sharedWrite, combinable, emulated };

struct Subject {
    std::string kernel;
    Line const* line;
    Traffic traffic;

    bool operator<(Subject const& other) const {
        return std::tie(kernel, line->file, line->number, traffic) <
               std::tie(other.kernel, other.line->file, other.line->number, other.traffic);
    }
};

/// Counts sectors of global memory, passes over the banks of shared memory, or atomic operations.
struct Tally {
    double requests = 0, cost = 0, least = 0;

    Tally& operator+=(Tally const& other) {
        requests += other.requests;
        cost += other.cost;
        least += other.least;
        return *this;
    }
};

using Tallies = std::map<Subject, Tally>;

struct Advice {
    char const* kind;
    Subject subject;
    std::string text;
    double waste;
};

/// The worst first.
std::vector<Advice> adviceFrom(Tallies const& tallies);
/// With `all`, the figures of every line follow.
std::string textOf(Tallies const& tallies, bool all);

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
