#pragma once

#include <cria/backend/config.hpp>

#include <cstddef>

// A hook on a lock or an atomic may run inside the program's operator new, or in a signal handler that has interrupted
// malloc. So what those hooks allocate comes from here.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

void* takeOwn(std::size_t bytes);
void giveOwn(void* block, std::size_t bytes);
/// For a fork.
void lockOwnHeap(bool locked);

template <class T>
struct Own {
    using value_type = T; // NOLINT(readability-identifier-naming)

    Own() = default;
    template <class Other>
    Own(Own<Other> const& /*other*/) {}

    // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer
    T* allocate(std::size_t count) { return static_cast<T*>(takeOwn(count * sizeof(T))); }
    void deallocate(T* block, std::size_t count) { giveOwn(block, count * sizeof(T)); }
    // NOLINTEND(bugprone-sizeof-expression)
    bool operator==(Own const&) const = default;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
