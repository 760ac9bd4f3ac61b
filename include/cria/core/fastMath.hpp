#pragma once

#include <cria/platform/approximations.hpp>

/// A GPU's own approximations, of a few instructions each. The CPU uses the exact functions, so the bits differ.
/// The bounds are NVIDIA's, for normal numbers: AMD's instructions take subnormal ones for zero.
namespace cria::math::fast {

/// Within 2 + 1.2 |x| ulp.
CRIA_DETAIL_HOST_ACC float exp(float x) { return detail::approximateExp(x); }
/// Off by at most 2^-21 for x in [0.5, 2], and otherwise 3 ulp.
CRIA_DETAIL_HOST_ACC float log(float x) { return detail::approximateLog(x); }
/// Off by at most 2^-21 for x in [-pi, pi], and by more further out.
CRIA_DETAIL_HOST_ACC float sin(float x) { return detail::approximateSin(x); }
/// As sin.
CRIA_DETAIL_HOST_ACC float cos(float x) { return detail::approximateCos(x); }
/// x / y, within 2 ulp for |y| in [2^-126, 2^126].
CRIA_DETAIL_HOST_ACC float divide(float x, float y) { return detail::approximateQuotient(x, y); }

} // namespace cria::math::fast
