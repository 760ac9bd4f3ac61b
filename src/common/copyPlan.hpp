#pragma once

#include <cria/backend/runtime.hpp>

#include <vector>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

/// A copy as volumes of planes of rows of adjacent bytes, with dimensions merged wherever both sides allow.
struct CopyPlan {
    struct Dimension {
        std::size_t count = 1;
        std::ptrdiff_t toPitch = 0, fromPitch = 0;
    };
    enum Level : std::size_t { row, plane, volume };

    CopyPlan(Elements const& target, Elements const& source, std::size_t elementBytes);

    /// Calls copy(to, from) for each row, plane or volume.
    template <class Copy>
    void forEach(Level level, Copy const& copy) const {
        visit(dimensions.size(), level, to, from, copy);
    }
    /// One of so many equal shares, in the order of the rows.
    void runOnHost(std::size_t share = 0, std::size_t shares = 1) const;
    [[nodiscard]] std::size_t bytes() const;

    char* to;
    char const* from;
    std::size_t rowBytes;
    std::vector<Dimension> dimensions; ///< the rows, the planes, and any slower ones

private:
    template <class Copy>
    void visit(std::size_t depth, Level level, char* target, char const* source, Copy const& copy) const {
        if (depth == level) return copy(target, source);
        auto const [count, toPitch, fromPitch] = dimensions[depth - 1];
        for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count); ++i)
            visit(depth - 1, level, target + i * toPitch, source + i * fromPitch, copy);
    }
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
