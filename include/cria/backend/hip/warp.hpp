#pragma once

#include <cria/backend/hip/primitives.hpp>

// A wave runs in lockstep, so the lanes of a mask are already here together. A simulator has to be told which.
#if !defined(CRIA_DETAIL_AMD_TOGETHER)
#define CRIA_DETAIL_AMD_TOGETHER(lanes) static_cast<void>(lanes)
#endif

namespace cria::detail::backend {

/// The lanes that happen to be here together. The 64-bit ballot is right for 32 lanes too.
CRIA_DETAIL_ACC LaneMask activeLanes(Acc const& /*acc*/) { return LaneMask{__builtin_amdgcn_ballot_w64(true)}; }

CRIA_DETAIL_ACC LaneMask ballot(Acc const& /*acc*/, LaneMask lanes, bool vote) {
    CRIA_DETAIL_AMD_TOGETHER(lanes);
    return LaneMask{__builtin_amdgcn_ballot_w64(vote)} & lanes;
}

/// The result is arbitrary if `source` is not among `lanes`.
CRIA_DETAIL_ACC std::uint32_t shuffle(Acc const& /*acc*/, LaneMask lanes, std::uint32_t word, unsigned source) {
    CRIA_DETAIL_AMD_TOGETHER(lanes);
    return static_cast<std::uint32_t>(
        __builtin_amdgcn_ds_bpermute(static_cast<int>(source * 4), static_cast<int>(word)));
}

} // namespace cria::detail::backend
