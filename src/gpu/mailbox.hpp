#pragma once

#include <cria/backend/config.hpp>
#include <cria/platform/lastWords.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::gpu {

/// The process's one mailbox. From then on, an abort prints what is in it.
Mailbox openMailbox(int device);

/// Prints a kernel's last words, once, if there are any.
void readMailbox() noexcept;

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::gpu
