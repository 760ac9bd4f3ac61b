#pragma once

#include "check/launch.hpp"
#include "check/program/host.hpp"

#define CRIA_CALLER __builtin_return_address(0)

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// Comes before the access. `Bytes` repeats a size that is known at compile time.
template <Action What, std::size_t Bytes = 0>
[[gnu::always_inline]] inline void onAccess(void const* address, std::size_t bytes, void const* returnAddress,
                                            std::uint8_t mark = 0) {
    Site const site{returnAddress, What, mark};
    if (Thread const* const thread = watched; thread == nullptr) {
        if (running == nullptr && !isQuiet(address)) hostAccess(address, bytes, site);
    } else if (!thread->owns(address) && bytes != 0) {
        if constexpr (Bytes == 0) plainAccess(address, bytes, site);
        else plainAccess<Bytes, What == Action::write>(address, site);
    }
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
