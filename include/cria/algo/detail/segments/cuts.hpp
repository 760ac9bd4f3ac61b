#pragma once

#include <cria/algo/detail/gridKernel.hpp>
#include <cria/algo/detail/search.hpp>

// Cuts segments into tiles of about equal work, however long or short they are: a step is an item, or a few segments.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms {

/// Where one tile ends and the next begins: before `item`, in the segment that goes from `begin` to `end`.
struct Cut {
    std::size_t item, segment, begin, end;

    /// Whether the segment has items on both sides.
    [[nodiscard]] CRIA_DETAIL_ACC bool splits() const { return begin < item; }
    /// The tiles that hold its earlier items, if it is split. Its cuts are `steps` apart.
    [[nodiscard]] CRIA_DETAIL_ACC std::size_t tilesBefore(unsigned steps) const { return ceilDiv(item - begin, steps); }
    [[nodiscard]] CRIA_DETAIL_ACC std::size_t tilesInAll(unsigned steps) const {
        return tilesBefore(steps) + ceilDiv(end - item, steps);
    }
};

/// What the cutting finds out. It starts as zeros.
struct Verdict {
    unsigned refused;
    std::size_t mostTiles; ///< of a segment that is split
};

/// A tile's items, and its pieces of the segments from from.segment up to and with to.segment.
struct Stretch {
    Cut from, to;

    [[nodiscard]] CRIA_DETAIL_ACC unsigned size() const { return static_cast<unsigned>(to.item - from.item); }

    /// The place in the tile that is nearest to an offset.
    template <Integer Offset>
    [[nodiscard]] CRIA_DETAIL_ACC unsigned placeOf(Offset offset) const {
        return static_cast<unsigned>(math::min(math::max(static_cast<std::size_t>(offset), from.item), to.item) -
                                     from.item);
    }

    /// Calls visit(segment, begin, end) for each piece, in some thread of the block. Those are places in the tile.
    template <Source Offsets, class Visit>
    CRIA_DETAIL_ACC void forEachPiece(Acc const& acc, Offsets const& offsets, Visit visit) const {
        constexpr unsigned batch = Tuned<tuning::Segments, char>::piecesAtOnce;
        auto const last = static_cast<unsigned>(to.segment - from.segment);
        unsigned const threads = acc.threadsPerBlock();
        for (unsigned own = acc.threadIndex(); own <= last; own += batch * threads) {
            auto const offsetsFrom = [&](unsigned first) CRIA_DETAIL_INLINED {
                return packOf<batch>([&, piece = first - threads]() mutable {
                    return offsets.itemAt(from.segment + math::min(piece += threads, last));
                });
            };
            auto const begins = offsetsFrom(own), ends = offsetsFrom(own + 1);
            CRIA_UNROLL()
            for (unsigned i = 0; i < batch; ++i)
                if (unsigned const piece = own + i * threads; piece <= last)
                    visit(from.segment + piece, placeOf(begins[i]), piece == last ? size() : placeOf(ends[i]));
        }
    }
};

/// The cuts, in scratch memory. Without them, one segment holds all `size` items.
struct Cuts {
    Cut* cuts;
    Verdict* verdict;
    std::size_t size, tiles;
    unsigned steps;

    [[nodiscard]] CRIA_DETAIL_ACC bool refused() const { return cuts != nullptr && verdict->refused != 0; }
    [[nodiscard]] CRIA_DETAIL_ACC std::size_t mostTiles() const { return cuts != nullptr ? verdict->mostTiles : tiles; }

    CRIA_DETAIL_ACC Cut operator[](std::size_t tile) const {
        if (cuts != nullptr) return cuts[tile];
        return tile < tiles ? Cut{tile * steps, 0, 0, size} : Cut{size, 1, size, size};
    }
    [[nodiscard]] CRIA_DETAIL_ACC Stretch stretchOf(std::size_t tile) const {
        return {(*this)[tile], (*this)[tile + 1]};
    }
};

/// Checks the offsets, and finds the cuts. None splits a segment of up to `keptWhole` items.
template <class Offsets>
struct FindCuts : GridKernel {
    static constexpr unsigned run = 4; ///< of offsets that a thread checks at once

    Offsets offsets;
    Cuts found;
    unsigned keptWhole;

    CRIA_DETAIL_ACC void operator()(Acc const& acc) const {
        for (auto const tile : onAcc::makeIdxMap(acc, worker::threadsInGrid, found.tiles + 1)) {
            Cut const cut = found.cuts[tile] = cutAfter(tile * found.steps);
            if (cut.splits() && cut.item - cut.begin <= found.steps)
                onAcc::atomicMax(acc, &found.verdict->mostTiles, cut.tilesInAll(found.steps), hint::contended);
        }

        bool bad = at(segments()) > found.size;
        for (auto const group : onAcc::makeIdxMap(acc, worker::threadsInGrid, ceilDiv(segments(), unsigned{run}))) {
            auto const read = packOf<run + 1>([&, i = group * run]() mutable { return at(i++); });
            CRIA_UNROLL()
            for (unsigned i = 0; i < run; ++i) bad |= read[i] > read[i + 1];
        }
        if (!bad) return;
        onAcc::atomicStore(acc, &found.verdict->refused, 1);
        reportFault(acc, Fault::badOffsets);
    }

private:
    [[nodiscard]] CRIA_DETAIL_ACC std::size_t segments() const { return offsets.size - 1; }

    /// A negative offset becomes one that is too large.
    [[nodiscard]] CRIA_DETAIL_ACC std::size_t at(std::size_t index) const {
        return static_cast<std::size_t>(offsets.itemAt(math::min(index, segments())));
    }

    [[nodiscard]] CRIA_DETAIL_ACC Cut cutAfter(std::size_t steps) const {
        if (steps == 0) return {at(0), 0, at(0), at(0)};
        std::size_t const reach = at(0) + steps;
        std::size_t const segment =
            algorithms::partitionPoint<std::size_t>(
                1, offsets.size, [&](std::size_t index) { return at(index) + Grouping::stepsFor(index) <= reach; }) -
            1;
        std::size_t const item = reach - Grouping::stepsFor(segment), begin = at(segment), end = at(segment + 1);
        if (item >= end) return {end, math::min(segment + 1, segments()), end, end};
        return {end - begin <= keptWhole ? begin : item, segment, begin, end};
    }
};

/// The host's side of the cutting, for tiles of up to `capacity` items. The first thing in its Survey.
template <Source Offsets>
class Cutter {
    static_assert(Integer<typename Offsets::Item>, "cria: offsets must be integers");

public:
    Cutter(char const* call, Survey& survey, Offsets const& offsets, std::size_t size, unsigned capacity,
           unsigned keptWhole = 0)
        : call_{call}, kernel_{{}, offsets, {nullptr, nullptr, size, 0, capacity - keptWhole}, keptWhole} {
        if (offsets.size == 0)
            refuse("cria: %s: offsets is empty, but has one more element than there are segments", call);
        // One step more than there are, so that the last cut lies beyond the last segment.
        kernel_.found.tiles = (size + Grouping::stepsFor(offsets.size)) / kernel_.found.steps + 1;
        verdict_ = survey.add<Verdict>(1);
        cuts_ = survey.add<Cut>(tiles() + 1);
    }

    [[nodiscard]] std::size_t tiles() const { return kernel_.found.tiles; }

    /// Clears the scratch memory's first `zeroed` bytes too.
    Cuts enqueue(onHost::Queue const& queue, Scratch const& scratch, std::size_t zeroed = sizeof(Verdict)) {
        kernel_.found.cuts = scratch[cuts_];
        kernel_.found.verdict = scratch[verdict_];
        scratch.clear(zeroed);
        algorithms::enqueueSteps(call_, queue, math::max(tiles() + 1, kernel_.offsets.size / kernel_.run), kernel_);
        return kernel_.found;
    }

private:
    char const* call_;
    FindCuts<Offsets> kernel_;
    Plot<Verdict> verdict_{};
    Plot<Cut> cuts_{};
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms
