#include "atomic/matrix.hpp"

namespace test {

ATOMIC_MATRIX_ROW(UInt8, std::uint8_t)
ATOMIC_MATRIX_ROW(Int8, std::int8_t)
ATOMIC_MATRIX_ROW(UInt16, std::uint16_t)
ATOMIC_MATRIX_ROW(Int16, std::int16_t)

} // namespace test
