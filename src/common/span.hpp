#pragma once

#include "common/failure.hpp"

#include <cria/backend/grid.hpp>

#include <mutex>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

/// How many submissions a queue has had.
using Position = std::uint64_t;

/// Guards all spans and ledgers, since a failure moves between queues. No user's code runs under it, and a launch into
/// an open span does not take it.
struct Books {
    static constexpr char const* name = "books";
    static constexpr bool renewedByFork = true;

    std::mutex mutex;
    std::uint64_t time = 0;
    std::size_t unheardFindings = 0;
    Failures strayFindings;
};

/// For a finding that belongs to no queue's work. The next wait on any queue throws it.
void postStrayFinding(std::exception_ptr const& error);

/// Work that one thread gave a queue in a row, with no event or wait in between. So a failure needs no finer position
/// than its span, and all of a span's kernels can report to one place.
class Span : public std::enable_shared_from_this<Span> {
public:
    Span(int device, ThreadId thread);
    Span(Span const&) = delete;
    Span& operator=(Span const&) = delete;
    ~Span();

    /// For Grid::faults.
    [[nodiscard]] Faults* const* faults() const;
    static Span& reportingTo(Faults* const* faults);

    void post(std::exception_ptr const& error, bool isFinding = false);
    /// The work has ended, and the books are locked.
    Failures takeFailures();

    ThreadId const author;

private:
    struct Slot;
    struct SpareSlots;

    Slot* slot_;
    Failures failures_;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
