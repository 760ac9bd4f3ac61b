#pragma once

#include "common/process.hpp"

#include <exception>
#include <memory>
#include <vector>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

/// What went wrong in one piece of work. The queues and events that it has reached share it.
struct Failure {
    /// A wait that threw it.
    struct Hearing {
        ThreadId thread;
        std::uint64_t ledger, time;
    };

    std::exception_ptr error;
    bool isFinding = false; ///< printed already, and makes the program fail unless a wait throws it
    bool isUnheardFinding = isFinding;
    std::vector<Hearing> hearings{};
};

using Failures = std::vector<std::shared_ptr<Failure>>;

/// Does nothing if there are none. Several come as one exception of the first one's type, which holds every text. If
/// that type is a user's own, the further texts are printed.
void throwAll(Failures const& failures);
bool canHoldFurtherTexts(std::exception_ptr const& first);
void printAll(Failures const& failures) noexcept;

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
