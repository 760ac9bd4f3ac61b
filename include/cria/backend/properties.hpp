#pragma once

#include <cria/backend/config.hpp>

#include <cstddef>
#include <string>

namespace cria {
namespace onHost {

/// A device's name and limits.
struct DeviceProperties {
    std::string name;
    std::string architecture; ///< "sm_90", "gfx942" or "host"
    unsigned warpSize = 0;
    unsigned multiprocessors = 0; ///< SMs, compute units or cores
    unsigned maxThreadsPerBlock = 0;
    unsigned maxClusterBlocks = 1;
    std::size_t maxBlocksPerGrid = 0xffff'ffff;
    std::size_t maxSharedBytesPerBlock = 0; ///< static and dynamic together
    std::size_t memoryBytes = 0;
    bool cooperativeLaunch = false;
    bool systemAtomicsOnManaged = false; ///< host and device may update allocManaged memory at the same time
    bool systemAtomicsOnPinned = false;  ///< likewise for allocPinned
    unsigned maxThreadsPerMultiprocessor = 0;
};

/// What one kernel takes of a device, in one launch shape. The CPU knows no registers, local bytes or shared<T>.
struct KernelProperties {
    unsigned registers = 0;         ///< of each thread
    std::size_t localBytes = 0;     ///< each thread's stack, which holds its spills
    std::size_t sharedBytes = 0;    ///< of each block, static and dynamic together
    unsigned maxThreads = 0;        ///< in a block, by the registers and the kernel's own bound
    unsigned threads = 0;           ///< in each block of this shape
    std::size_t residentBlocks = 0; ///< that the whole device runs at once
    double occupancy = 0;           ///< their share of the warps that the device can hold
};

inline namespace CRIA_BACKEND_NAMESPACE {

/// 0 if there is no device or no driver.
int deviceCount();

} // namespace CRIA_BACKEND_NAMESPACE
} // namespace onHost

namespace detail::inline CRIA_BACKEND_NAMESPACE::runtime {

/// Throws if there is no such device.
onHost::DeviceProperties const& propertiesOf(long long device);

} // namespace detail::inline CRIA_BACKEND_NAMESPACE::runtime
} // namespace cria
