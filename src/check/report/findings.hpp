#pragma once

#include "check/report/lines.hpp"

#include <cria/backend/grid.hpp>

#include <optional>
#include <set>
#include <vector>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

enum class Kind : std::uint8_t {
    dataRace,
    sameValueRace,
    scopeTooNarrow,
    divergentBarrier,
    divergentWarp,
    deadlock,
    outOfBounds,
    misalignedAtomic,
    uninitialisedShared,
    uninitialisedGlobal,
    copyNotComplete,
    hostMemory,
    deviceMemoryOnHost,
    readOnlyWritten
};

/// In the order of Kind.
inline constexpr std::array kindNames{"data race",
                                      "data race (same value)",
                                      "scope too narrow",
                                      "divergent barrier",
                                      "divergent warp",
                                      "deadlock",
                                      "out of bounds",
                                      "misaligned atomic",
                                      "uninitialised shared memory",
                                      "uninitialised global memory",
                                      "copy not complete",
                                      "host memory",
                                      "device memory on the host",
                                      "read-only view written"};

inline char const* nameOf(Kind kind) { return kindNames[static_cast<std::size_t>(kind)]; }

/// One line of a finding: who does what, and where.
struct Party {
    std::string who, what;
    Line const* line = nullptr;

    [[nodiscard]] std::string text() const;
};

struct Finding {
    Kind kind;
    std::vector<Party> parties;
    std::string advice;
    std::optional<Party> memory{};
    std::string subject{}; ///< follows the kind: "in kernel Count"
    std::vector<std::string> kernels{};
    bool endsWork = false;

    /// Findings with the same key are one.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] std::string text() const;
};

/// What one piece of work has found, until a wait can have it.
class Findings {
public:
    void add(Finding const& finding);
    /// Makes the next wait on the work's queue throw them, or without `faults` the next wait on any.
    void post(Faults* const* faults);
    /// The same finding counts as a new one from here on.
    void forget() { keys_.clear(); }

private:
    std::set<std::string> keys_;
    std::string text_;
    std::size_t texts_ = 0;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
