#pragma once

#include <array>
#include <string>
#include <vector>

namespace cria::info {

inline constexpr std::array<char const*, 5> scopeNames{"warp", "block", "cluster", "device", "system"};

/// For each scope: "native", "derived", "emulated" or "unavailable".
using ByScope = std::array<std::string, scopeNames.size()>;

struct Row {
    std::string operation, type;
    ByScope plain, withDeviceMemoryHint;
};

struct TargetTable {
    std::string target;
    std::vector<Row> rows;
};

/// The lowerings in global memory, for every target of the backend.
std::vector<TargetTable> loweringTables();

} // namespace cria::info
