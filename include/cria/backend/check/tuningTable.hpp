#pragma once

#include <cria/backend/tuningTable.hpp>

// The portable rows have a GPU's shapes, so that the same threads touch the same elements.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables {

// Two indices in one thread could not be seen to race, nor be told apart in a finding.
template <class Target>
struct Tuning<tuning::Loop, void, Target> : PortableTuning<tuning::Loop> {
    static constexpr unsigned items = 1;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables
