#pragma once

#include <cria/core/vec.hpp>

#include <cstdint>

namespace cria::detail {

/// The shape of a grid or a block. Every launch is flat, so no vendor's limit on one dimension shows through, and
/// a kernel that asks for a Vec index pays one multiplication for each further dimension.
struct Axes {
    std::uint32_t z = 1, y = 1, x = 1;
    std::uint64_t yReciprocal = ~std::uint64_t{0}, xReciprocal = ~std::uint64_t{0};

    static CRIA_DETAIL_HOST_ACC Axes of(std::uint32_t z, std::uint32_t y, std::uint32_t x) {
        // A flat shape is the usual one, and its launch should not wait for two divisions.
        if (z == 1 && y == 1) return {1, 1, x, ~std::uint64_t{0}, 0};
        return {z, y, x, ~std::uint64_t{0} / y, ~std::uint64_t{0} / x};
    }

    /// With fewer than three dimensions, the slowest ones merge.
    template <std::size_t Dim>
    [[nodiscard]] CRIA_DETAIL_HOST_ACC Vec<Dim> extents() const {
        if constexpr (Dim == 1) return {z * y * x};
        else if constexpr (Dim == 2) return {z * y, x};
        else return {z, y, x};
    }

    template <std::size_t Dim>
    [[nodiscard]] CRIA_DETAIL_HOST_ACC Vec<Dim> locate(std::uint32_t linear) const {
        [[maybe_unused]] std::uint32_t const row = divide(linear, xReciprocal);
        [[maybe_unused]] std::uint32_t const plane = divide(row, yReciprocal);
        if constexpr (Dim == 1) return {linear};
        else if constexpr (Dim == 2) return {row, linear - row * x};
        else return {plane, row - plane * y, linear - row * x};
    }

private:
    // Exact for every dividend below 2^32 - 1.
    static CRIA_DETAIL_HOST_ACC std::uint32_t divide(std::uint32_t dividend, std::uint64_t reciprocal) {
        return static_cast<std::uint32_t>(multiplyHigh(reciprocal, dividend + 1));
    }
};

/// What a kernel can report without printing or trapping, so that the queue stays usable.
enum class Fault : std::uint32_t { none, notCooperative, capturesDiffer, keyOutOfRange };

/// The zeroed words that a queue keeps for device-scope barriers.
inline constexpr std::size_t gridBarrierWords = 4096;

/// What every thread of a launch knows.
struct Grid {
    Axes blockAxes, threadAxes;
    std::uint32_t* barrier = nullptr; ///< null unless the launch is cooperative
    Fault* fault = nullptr;
    std::uint32_t blocks = 0;
    std::uint32_t firstBlock = 0; ///< a grid too large for the vendor runs in slices
    std::uint32_t threads = 0;
    std::uint32_t sharedBytes = 0;
    std::uint32_t clusterBlocks = 1;
    std::uint32_t kernelBytes = 0; ///< the size of the kernel object, as the host compiled it
};

} // namespace cria::detail
