#include "fuzz/kernels.hpp"

namespace test::fuzz {

FUZZ_TYPES(DivergentAtomicsChainWithHalf, std::int8_t, std::uint32_t, Half)

} // namespace test::fuzz
