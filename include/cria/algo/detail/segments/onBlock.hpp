#pragma once

#include <cria/algo/detail/segments/heads.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms {

/// Every thread has as many items, wherever the segments end. agent.hpp has the contracts.
struct SegmentsOnBlock {
    template <class T, Source In, Source Offsets, class Op, class Emit>
    static CRIA_DETAIL_ACC void reduce(Acc const& acc, In const& in, Offsets const& offsets, Stretch const& stretch,
                                       Op op, Emit emit) {
        auto const [part, heads] = load<T, Grouping>(acc, in, offsets, stretch);
        Maybe<T> own = absent<T>();
        goThrough<true>(acc, part, heads, own, op,
                        [](Maybe<T> /*earlier*/, T upToOwn, bool /*isHead*/) { return upToOwn; });
        RunTotals<T, Op> const totals{acc, stretch.size(), own.value, heads != 0, op};
        stretch.forEachPiece(acc, offsets, [&](std::size_t segment, unsigned begin, unsigned end) CRIA_DETAIL_INLINED {
            emit(segment, totals.of(begin, end));
        });
    }

    template <class T, Source In, Source Offsets, class Out, class Op, class Before, class Result>
    static CRIA_DETAIL_ACC void scan(Acc const& acc, In const& in, Offsets const& offsets, Stretch const& stretch,
                                     Out* out, Op op, Before before, Result result) {
        auto const [part, heads] = load<T, tuning::Segments>(acc, in, offsets, stretch);
        scanFromHeads<bool>(acc, part, heads, op, before,
                            [&](Maybe<T> earlier, T upToOwn, bool isHead)
                                CRIA_DETAIL_INLINED { return result(Maybe<T>{earlier.value, !isHead}, upToOwn); });
        part.store(acc, out);
    }

    template <class T, Source Keys, Source Values, class Op, class Before, class Emit>
    static CRIA_DETAIL_ACC void reduceRuns(Acc const& acc, Keys const& keys, Values const& values, std::size_t first,
                                           Op op, Before before, Emit emit) {
        constexpr unsigned rows = Whole<T>::itemsPerThread;
        first += Part<T>::offset(acc);
        unsigned const lanes = onAcc::warp::laneCount(acc), lane = onAcc::warp::lane(acc);

        // Keys are compared a row at a time, as they lie in memory.
        std::uint32_t column = 0;
        auto const compareKeys = [&]() CRIA_DETAIL_INLINED {
            if (first >= keys.size) return;
            auto const last = static_cast<unsigned>(math::min<std::size_t>(keys.size - first, rows * lanes)) - 1;
            CRIA_UNROLL(Whole<T>::Tuning::keyRowsAtOnce)
            for (unsigned row = 0; row < rows; ++row) {
                unsigned const at = row * lanes + lane;
                bool const isHead = algorithms::beginsRun(keys, first + math::min(at, last));
                column |= (isHead && at <= last ? 1U : 0U) << row;
            }
        };
        Part<T> const part{acc, values, first, values.size, compareKeys};
        auto const totals = part.items();
        auto const headsInRow = [&](unsigned row) { return onAcc::warp::ballot(acc, (column >> row & 1U) != 0); };

        std::size_t run = 0;
        scanFromHeads<std::size_t>(
            acc, part, transposed<rows>(acc, headsInRow), op,
            [&](auto tail) CRIA_DETAIL_INLINED {
                auto const earlier = before(tail);
                run = earlier.present ? earlier.value.heads : 0;
                return earlier;
            },
            [](Maybe<T> earlier, T /*upToOwn*/, bool /*isHead*/) { return earlier.value; });
        onAcc::sync(acc, scope::warp);

        CRIA_UNROLL(Whole<T>::Tuning::keyRowsAtOnce)
        for (unsigned row = 0; row < rows; ++row) {
            LaneMask const heads = headsInRow(row);
            if (unsigned const at = row * lanes + lane; heads.test(lane))
                emit(run + (heads & onAcc::warp::lanesBelow(acc)).count(), keys.itemAt(first + at), totals[at]);
            run += heads.count();
        }
    }

private:
    template <class T>
    using Whole = Tile<T, tuning::Segments>;
    template <class T>
    using Part = TilePart<T, tuning::Segments>;

    template <class T, class Subject>
    struct WithHeads {
        TilePart<T, Subject> part;
        std::uint32_t heads;
    };

    template <class T, class Subject, class In, class Offsets>
    static CRIA_DETAIL_ACC WithHeads<T, Subject> load(Acc const& acc, In const& in, Offsets const& offsets,
                                                      Stretch const& stretch) {
        using Shape = Tile<T, Subject>;
        std::uint32_t heads = 0;
        auto const findHeads = [&]() CRIA_DETAIL_INLINED {
            heads = algorithms::ownHeads<Shape::threads, Shape::itemsPerThread>(acc, stretch, offsets);
        };
        return {{acc, in, stretch.from.item + TilePart<T, Subject>::offset(acc), stretch.to.item, findHeads}, heads};
    }

    /// From a mask for each of the warp's rows to a bit for each of the lane's adjacent items.
    template <unsigned Rows, class MaskOf>
    static CRIA_DETAIL_ACC std::uint32_t transposed(Acc const& acc, MaskOf maskOf) {
        unsigned const lanes = onAcc::warp::laneCount(acc), lane = onAcc::warp::lane(acc);
        unsigned const ownRow = lane * Rows / lanes, shift = lane * Rows % lanes;
        LaneMask low, high;
        CRIA_UNROLL()
        for (unsigned row = 0; row < Rows; ++row) {
            LaneMask const mask = maskOf(row);
            if (row == ownRow) low = mask;
            if (row == ownRow + 1) high = mask;
        }
        return static_cast<std::uint32_t>(((low >> shift | high << (lanes - shift)) & LaneMask::below(Rows)).bits());
    }

    /// Takes `running` through the thread's items. If it `Writes`, each becomes result(earlier, upToOwn, isHead). At a
    /// head, `earlier` is the last segment's total.
    template <bool Writes, class T, class Subject, class Op, class Result>
    static CRIA_DETAIL_ACC void goThrough(Acc const& acc, TilePart<T, Subject> const& part, std::uint32_t heads,
                                          Maybe<T>& running, Op op, [[maybe_unused]] Result result) {
        std::uint32_t left = running.present ? heads : heads | 1U;
        part.template visitOwn<Writes>(acc, [&](T& item, bool /*isFirst*/) CRIA_DETAIL_INLINED {
            bool const starts = (left & 1U) != 0;
            T const upToOwn = starts ? item : static_cast<T>(op(running.value, item));
            if constexpr (Writes) item = result(running, upToOwn, starts);
            running = {upToOwn, true};
            left >>= 1;
        });
    }

    /// The same for all of the tile, after all that comes before it.
    template <class Count, class T, class Op, class Before, class Result>
    static CRIA_DETAIL_ACC void scanFromHeads(Acc const& acc, Part<T> const& part, std::uint32_t heads, Op op,
                                              Before before, Result result) {
        Maybe<T> own = absent<T>();
        goThrough<false>(acc, part, heads, own, op, result);
        Maybe<Tail<T, Count>> const earlier = algorithms::beforeThread(
            acc, Maybe<Tail<T, Count>>{{own.value, static_cast<Count>(countOnes(heads))}, own.present}, OnTails<Op>{op},
            before);
        Maybe<T> running{earlier.value.total, earlier.present};
        goThrough<true>(acc, part, heads, running, op, result);
    }
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms
