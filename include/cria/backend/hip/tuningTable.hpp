#pragma once

#include <cria/backend/tuningTable.hpp>

// Nothing has been timed on AMD hardware, so every row is a guess.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables {

// As a HIP programmer would launch it. Unrolling costs registers, and nobody has measured what it gains there.
template <class Target>
struct Tuning<tuning::Loop, void, Target> : PortableTuning<tuning::Loop> {
    static constexpr unsigned items = 1;
};

// If LDS serves lanes in another order, hoping for this one would rank every row twice.
template <class T, class Target>
struct Tuning<tuning::RadixSort, T, Target> : PortableTuning<tuning::RadixSort, T> {
    static constexpr bool servesInOrder = false;
};

// The portable counts are for 32 lanes.
template <class T, class Target>
struct Tuning<tuning::Combining, T, Target, std::enable_if_t<Target::warpSize == 64>>
    : PortableTuning<tuning::Combining, T> {
    static constexpr int losersToCombine = 16;
    static constexpr int crowdToFold = 16;
    static constexpr unsigned fewPeers = 32;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables
