#pragma once

#include <cria/algo/detail/blockAgent.hpp>
#include <cria/algo/detail/coreAgent.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms {

template <class OnBlock, class OnCore>
using ForAgent = std::conditional_t<backend::sharesWorkContiguously, OnCore, OnBlock>;

/// How one block of an algorithm's kernel goes through its items.
/// - forEachItem<Run>(acc, visit, sources...) calls visit(items...) once for each position, in some thread of the grid.
///   A thread's positions rise. It loads stored items `Run` at a time. With `Scatters` after that, a core unrolls what
///   it cannot vectorise.
/// - reduceColumns<T>(acc, in, first, end, op) gives thread 0 the total of that tile of the Grouping, for an operation
///   that takes any order, and reduceInOrder for any other.
/// - scanTile<Exclusive, T>(acc, in, first, out, op, before) scans the Tile of Ts from `first` on. before(total) takes
///   each warp's total from its last lane, and gives all that comes before the warp.
/// - compactTile(acc, in, first, out, rest, predicate, before) copies that Tile's accepted items, and the others to
///   `rest` unless that is null. before(count) does the same with the number of the accepted.
/// - threadsFor(parts) is the size of a block that takes so many columns, runs or digits.
/// - Bins is its kernel from bins.hpp, and Total<Op, T> the type in which a thread gathers all of its items.
using Agent = ForAgent<BlockAgent, CoreAgent>;

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms
