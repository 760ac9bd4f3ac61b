#pragma once

#include <cria/backend/properties.hpp>
#include <cria/backend/runtime.hpp>

#include <optional>

// The limits of a launch, so that one mistake gets one answer on every backend.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

/// What a device allows one kernel.
struct KernelLimits {
    std::size_t maxThreads;
    std::size_t staticSharedBytes;
    std::size_t maxClusterBlocks;
    std::size_t registers = 0; ///< of each thread, where they limit the resident ones
    std::size_t localBytes = 0;
};

/// The dynamic shared memory to ask a device for, if the user asks for so much.
inline std::size_t withLargeShared(KernelInfo const& kernel, std::size_t sharedBytes) {
    return kernel.largeSharedBytes == 0 ? sharedBytes : largeSharedOffset(sharedBytes) + kernel.largeSharedBytes;
}

/// A number of blocks that are resident at once.
struct Occupancy {
    std::size_t surely; ///< what maxCooperativeBlocks gives
    std::size_t atMost; ///< beyond which a launch is refused
};

class LaunchRules {
public:
    LaunchRules(Call const& call, onHost::DeviceProperties const& device, KernelInfo const& kernel, KernelLimits limits)
        : call_{call}, device_{device}, kernel_{kernel}, limits_{limits} {}

    /// The smallest launch with this shape's blocks, checked.
    [[nodiscard]] Shape oneCluster(Shape shape, bool cooperative) const;
    /// Checks the whole shape. `blocks` is 0 if there is nothing to run.
    [[nodiscard]] Grid gridOf(Shape const& shape) const;
    /// Throws unless `blocks` is at most `resident`.
    void checkResident(std::size_t blocks, std::size_t resident) const;

    /// A flat shape for a cover, in no more than `enough` blocks unless one would get 2^31 indices.
    [[nodiscard]] static Shape covering(Shape const& cover, std::size_t threads, std::size_t enough);
    /// A Tiling for a cover, if its range has two or three dimensions and is not too large.
    [[nodiscard]] static std::optional<Shape> tiling(Shape const& cover, std::size_t threads,
                                                     onHost::DeviceProperties const& device);

private:
    void checkBlock(Shape const& shape) const;

    template <class... Parts>
    [[noreturn]] void refuse(Parts const&... parts) const;

    Call call_;
    onHost::DeviceProperties const& device_;
    KernelInfo const& kernel_;
    KernelLimits limits_;
};

/// Says once that CUDA would refuse the kernel, if it has this much static shared memory.
void warnOfStaticShared(KernelInfo const& kernel, std::size_t bytes);

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
