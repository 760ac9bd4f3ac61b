// CI reads the PTX that clang makes of this, whose own root of a float is approximate.
#include <cria/core/math.hpp>

CRIA_FN_ACC float root(float x) { return cria::math::sqrt(x); }
