#pragma once

#include <cria/onHost/queue.hpp>

namespace cria {
namespace detail::inline CRIA_BACKEND_NAMESPACE::host {

template <class T, class Extent, class Allocate>
auto makeBuffer(char const* call, Extent extent, bool indexable, Allocate allocate) {
    auto const extents = checkedExtents(call, extent);
    return onHost::Buffer<T, decltype(extents)::dim>{allocate(checkedCount(call, extents, sizeof(T)) * sizeof(T)),
                                                     extents, indexable};
}

} // namespace detail::inline CRIA_BACKEND_NAMESPACE::host

namespace onHost::inline CRIA_BACKEND_NAMESPACE {

/// Uninitialised device memory for an integer or a Vec, ready for the work that `queue` gets from now on. It throws if
/// there is no room.
template <class T, class Extent>
auto alloc(Queue const& queue, Extent extent) {
    return detail::host::makeBuffer<T>("alloc", extent, false,
                                       [&](std::size_t bytes) { return detail::host::queueOf(queue).allocate(bytes); });
}

/// As alloc, but page-locked host memory, which kernels can reach too.
template <class T, class Extent>
auto allocPinned(Device device, Extent extent) {
    return detail::host::makeBuffer<T>("allocPinned", extent, true, [&](std::size_t bytes) {
        return detail::runtime::allocate(device.index(), detail::runtime::MemoryKind::pinned, bytes);
    });
}

/// As alloc, but memory that moves between host and device on demand.
template <class T, class Extent>
auto allocManaged(Device device, Extent extent) {
    return detail::host::makeBuffer<T>("allocManaged", extent, true, [&](std::size_t bytes) {
        return detail::runtime::allocate(device.index(), detail::runtime::MemoryKind::managed, bytes);
    });
}

} // namespace onHost::inline CRIA_BACKEND_NAMESPACE
} // namespace cria
