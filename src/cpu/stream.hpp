#pragma once

#include "common/driver.hpp"

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu {

/// Runs the launch, on its own copy of the arguments.
std::function<void()> stepOf(Launch const& launch);

std::shared_ptr<Stream> createHostStream();
std::unique_ptr<Tape> createHostTape();

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu
