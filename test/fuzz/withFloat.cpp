#include "fuzz/kernels.hpp"

namespace test::fuzz {

FUZZ_TYPES(DivergentAtomicsChainWithFloat, std::uint8_t, std::int64_t, float)

} // namespace test::fuzz
