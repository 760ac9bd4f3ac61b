#pragma once

#include <cria/backend/config.hpp>

#include <array>
#include <string>

// From addresses of code to lines of source.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

struct Line {
    std::string text; ///< "file:line", or "program+0x1234" where there is no debug information
    std::string file;
    int number = 0;
    bool isUsers = false; ///< and not cria's or the standard library's
};

/// In the caller's code, where the instruction was inlined from a library's. Equal lines are one object.
Line const& lineOf(void const* returnAddress);

/// Cheap to take, since it is looked up only for a finding.
class CallStack {
public:
    static CallStack here();
    /// The innermost call in the user's code.
    [[nodiscard]] Line const& line() const;

private:
    std::array<void*, 24> frames_{};
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
