#pragma once

#include <cria/backend/config.hpp>

#include <chrono>
#include <cstdint>
#include <string>

// The environment variables. Each reader throws for a value that makes no sense.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// Read for each launch.
struct Schedule {
    static Schedule fromEnvironment();

    std::uint64_t seed;
    std::chrono::seconds patience;
};

/// Read once.
struct Settings {
    enum class Advice { none, slow, all };

    static Settings fromEnvironment();

    bool keepGoing = false;
    Advice advice = Advice::none;
    std::string suppressions, sarif; ///< paths, or empty
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
