#pragma once

#include "check/launch.hpp"
#include "check/program/host.hpp"

#define CRIA_CALLER __builtin_return_address(0)

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// Comes before the access.
[[gnu::always_inline]] inline void onAccess(void const* address, std::size_t bytes, Action action,
                                            void const* returnAddress, std::uint8_t mark = 0) {
    if (Thread const* const thread = watched; thread != nullptr) {
        if (!thread->fiber->holds(address) && bytes != 0) plainAccess(address, bytes, {returnAddress, action, mark});
    } else if (!isQuiet(address)) {
        hostAccess(address, bytes, {returnAddress, action, mark});
    }
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
