#include "atomic/matrix.hpp"

namespace test {

ATOMIC_MATRIX_ROW(UInt32, unsigned)
ATOMIC_MATRIX_ROW(Int32, int)
ATOMIC_MATRIX_ROW(UInt64, unsigned long long)
ATOMIC_MATRIX_ROW(Int64, long)

} // namespace test
