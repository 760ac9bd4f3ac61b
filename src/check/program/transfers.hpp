#pragma once

#include "check/program/actor.hpp"
#include "common/copyPlan.hpp"

// A queue's copies and fills. One that would leave its buffer does nothing.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

void copy(Actor& actor, CopyPlan const& plan);
void setBytes(Actor& actor, void* to, unsigned char value, std::size_t bytes);

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
