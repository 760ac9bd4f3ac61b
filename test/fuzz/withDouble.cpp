#include "fuzz/kernels.hpp"

namespace test::fuzz {

FUZZ_TYPES(DivergentAtomicsChainWithDouble, std::uint16_t, std::int32_t, double)

} // namespace test::fuzz
