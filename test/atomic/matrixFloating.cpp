#include "atomic/matrix.hpp"

namespace test {

ATOMIC_MATRIX_ROW(Float, float)
ATOMIC_MATRIX_ROW(Double, double)
ATOMIC_MATRIX_ROW(Half, Half)
ATOMIC_MATRIX_ROW(BFloat16, BFloat16)

} // namespace test
