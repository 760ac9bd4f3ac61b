#pragma once

#include <cria/backend/tuningTable.hpp>

// check has no rows: it takes a GPU's shapes, so that the same threads touch the same elements.
#if defined(CRIA_BACKEND_CUDA)
#include <cria/backend/cuda/tuningTable.hpp>
#elif defined(CRIA_BACKEND_HIP)
#include <cria/backend/hip/tuningTable.hpp>
#elif !defined(CRIA_BACKEND_CHECK)
#include <cria/backend/cpu/tuningTable.hpp>
#endif

namespace cria::detail {

/// Code that only kernels run names its target. The host must agree with every target on a launch's shape, so what it
/// reads too is looked up under target::Host.
template <class Subject, class T = void, class Target = target::Host>
using Tuned = Tuning<Subject, T, Target>;

} // namespace cria::detail
