#pragma once

#include "check/report/findings.hpp"

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// The lines of a CRIA_SUPPRESS file.
class Suppressions {
public:
    Suppressions() = default;
    /// Throws, naming the line, if the file is bad.
    explicit Suppressions(std::string const& path);

    /// Also notes which lines were of use.
    bool hide(Finding const& finding);
    /// A message for each line that was not.
    [[nodiscard]] std::vector<std::string> unused() const;

private:
    struct Rule {
        Kind kind;
        std::string pattern; ///< for fnmatch
        std::string where;
        bool used = false, metFatal = false;
    };

    void read(std::string_view line, std::string const& where);

    std::vector<Rule> rules_;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
