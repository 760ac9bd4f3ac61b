#pragma once

#include <cria/algo/detail/segments/onBlock.hpp>
#include <cria/algo/detail/segments/onCore.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms {

/// How one block goes through a tile of segments, whose items become Ts. before(tail) takes each warp's Tail from its
/// last lane, and gives that of all that comes before the warp.
/// - reduce<T>(acc, in, offsets, stretch, op, emit) calls emit(segment, total) for each piece of a tile of the
///   Grouping. The total is a Maybe.
/// - scan<T>(acc, in, offsets, stretch, out, op, before, result) writes result(earlier, upToOwn) for each item, of
///   which the first is a Maybe.
/// - reduceRuns<T>(acc, keys, values, first, op, before, emit) calls emit(run, key, earlier) for each key of the tile
///   that begins a run. `earlier` is the total of the run before, if there is one.
using SegmentAgent = ForAgent<SegmentsOnBlock, SegmentsOnCore>;

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms
