#pragma once

#include "support.hpp"

#include <cstdlib>
#include <set>
#include <sstream>

namespace test {

/// An environment variable, for as long as this lives.
class Setting {
public:
    Setting(char const* name, std::string const& value) : name_{name} { setenv(name, value.c_str(), 1); }
    Setting(Setting const&) = delete;
    Setting& operator=(Setting const&) = delete;
    ~Setting() { unsetenv(name_); }

private:
    char const* name_;
};

/// The text that `action` throws, or none.
template <class Action>
std::string findingsOf(Action action) {
    try {
        action();
    } catch (Error const& error) {
        return error.what() + std::string{"\n"};
    }
    return "";
}

inline testing::AssertionResult has(std::string const& text, std::string const& part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "'" << part << "' is not in: " << text;
}

inline std::set<std::string> kindsIn(std::string const& text) {
    std::set<std::string> kinds;
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("cria: ")) continue;
        std::size_t const end = std::min(line.find(" in "), line.find(" between "));
        kinds.insert(line.starts_with("cria: device") ? "device memory on the host"
                                                      : line.substr(6, std::min(end, line.find(" on the host")) - 6));
    }
    return kinds;
}

} // namespace test
