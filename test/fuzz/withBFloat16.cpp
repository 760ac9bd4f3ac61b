#include "fuzz/kernels.hpp"

namespace test::fuzz {

FUZZ_TYPES(DivergentAtomicsChainWithBFloat16, std::int16_t, std::uint64_t, BFloat16)

} // namespace test::fuzz
