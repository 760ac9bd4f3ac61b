#pragma once

#include <cria/algo/detail/segments/heads.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms {

/// A plain loop for each segment. agent.hpp has the contracts.
struct SegmentsOnCore {
    template <class T, Source In, Source Offsets, class Op, class Emit>
    static CRIA_DETAIL_ACC void reduce(Acc const& acc, In const& in, Offsets const& offsets, Stretch const& stretch,
                                       Op op, Emit emit) {
        stretch.forEachPiece(acc, offsets, [&](std::size_t segment, unsigned begin, unsigned end) {
            emit(segment, CoreAgent::foldPiece<T>(acc, in, stretch.from.item, begin, end, op));
        });
    }

    template <class T, Source In, Source Offsets, class Out, class Op, class Before, class Result>
    static CRIA_DETAIL_ACC void scan(Acc const& acc, In const& in, Offsets const& offsets, Stretch const& stretch,
                                     Out* out, Op op, Before before, Result result) {
        Stored<T> const items = load<T>(acc, in, stretch.from.item, stretch.size());
        // A tile that splits no segment at its end has a tail that nothing will use.
        unsigned const lastHead = stretch.to.splits() ? stretch.placeOf(stretch.to.begin) : stretch.size();
        Maybe<T> const tail = CoreAgent::fold<T>(items, lastHead, stretch.size() - lastHead, op);
        bool const hasHead = !stretch.to.splits() || stretch.to.begin >= stretch.from.item;
        T const carried = before(Maybe<Tail<T, bool>>{{tail.value, hasHead}, true}).value.total;

        out += stretch.from.item;
        stretch.forEachPiece(acc, offsets, [&](std::size_t segment, unsigned begin, unsigned end) {
            // The items gather apart from the carry, to which a single one may add nothing.
            Maybe<T> const start{carried, segment == stretch.from.segment && stretch.from.splits()};
            Maybe<T> own = absent<T>(), earlier = start;
            for (unsigned i = begin; i < end; ++i) {
                own = OnMaybe<Op>{op}(own, Maybe<T>{items.data[i], true});
                Maybe<T> const upToOwn = OnMaybe<Op>{op}(start, own);
                out[i] = static_cast<Out>(result(earlier, upToOwn.value));
                earlier = upToOwn;
            }
        });
    }

    template <class T, Source Keys, Source Values, class Op, class Before, class Emit>
    static CRIA_DETAIL_ACC void reduceRuns(Acc const& acc, Keys const& keys, Values const& values, std::size_t first,
                                           Op op, Before before, Emit emit) {
        auto const count = math::min<std::size_t>(Tile<T, tuning::Segments>::size, values.size - first);
        Stored<T> const items = load<T>(acc, values, first, count);
        std::size_t heads = 0, lastHead = 0;
        for (std::size_t i = 0; i < count; ++i) {
            bool const isHead = algorithms::beginsRun(keys, first + i);
            heads += isHead ? 1 : 0;
            lastHead = isHead ? i : lastHead;
        }
        Maybe<T> const tail = CoreAgent::fold<T>(items, lastHead, count - lastHead, op);
        auto const earlier = before(Maybe<Tail<T, std::size_t>>{{tail.value, heads}, tail.present});

        Maybe<T> carried{earlier.value.total, earlier.present}, own = absent<T>();
        std::size_t run = earlier.present ? earlier.value.heads : 0;
        for (std::size_t i = 0; heads != 0 && i <= lastHead; ++i) {
            if (algorithms::beginsRun(keys, first + i)) {
                emit(run++, keys.itemAt(first + i), OnMaybe<Op>{op}(carried, own).value);
                carried.present = own.present = false;
            }
            own = OnMaybe<Op>{op}(own, Maybe<T>{items.data[i], true});
        }
    }

private:
    template <class T, class In>
    static CRIA_DETAIL_ACC Stored<T> load(Acc const& acc, In const& in, std::size_t first, std::size_t count) {
        T* const items = Tile<T, tuning::Segments>::items(acc);
        in.visitRun(first, count, [next = items](T item) mutable { *next++ = item; });
        return {items, count};
    }
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms
