#pragma once

#include <cria/backend/config.hpp>

#include <cstddef>

// What the runtime tells the check backend about memory.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

#if defined(CRIA_BACKEND_CHECK)

/// Says that kernels may use a range of the user's, or no longer do.
void noteForeignMemory(void const* data, std::size_t bytes, bool inUse);
/// Says that a block of cria's own has lost its last owner.
void noteDropped(void const* data);

#else

inline void noteForeignMemory(void const* /*data*/, std::size_t /*bytes*/, bool /*inUse*/) {}
inline void noteDropped(void const* /*data*/) {}

#endif

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
