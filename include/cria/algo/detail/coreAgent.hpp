#pragma once

#include <cria/algo/detail/bins.hpp>
#include <cria/algo/detail/kept.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms {

/// A block of one thread, for a core that runs whole blocks. agent.hpp has the contracts.
struct CoreAgent {
    template <class... Parts>
    using Bins = ScatterThroughRows<Parts...>;
    template <class Op, class T>
    using Total = typename LongTotal<Op, T>::Type;

    static constexpr unsigned threadsFor(unsigned /*parts*/) { return 1; }

    template <std::size_t Run, bool Scatters = false, class Visit, Source In, Source... Others>
    static CRIA_DETAIL_ACC void forEachItem(Acc const& acc, Visit visit, In const& in, Others const&... others) {
        ContiguousWalk<std::size_t> const own{shareOf(acc, worker::blocksInGrid), in.size};
        if (!own.more()) return;
        [&](auto... readers) {
            auto const take = [&](auto item) { visit(item, readers.next()...); };
            std::size_t first = own.index(), left = own.remaining();
            if constexpr (Scatters && isStored<In>)
                for (; left >= Run; first += Run, left -= Run) in.visitRun(first, Run, take);
            in.visitRun(first, left, take);
        }(others.reader(own.index(), 1)...);
    }

    template <class T, Source In, class Op>
    static CRIA_DETAIL_ACC Maybe<T> fold(In const& in, std::size_t first, std::size_t count, Op op) {
        Maybe<T> total = absent<T>();
        if (count == 0) return total;
        in.visitRun(first, 1, [&](auto item) { total = {static_cast<T>(item), true}; });
        in.visitRun(first + 1, count - 1, [&](auto item) { total.value = op(total.value, static_cast<T>(item)); });
        return total;
    }

    /// The places from `begin` up to `end` of the tile at `first`, in the Grouping's runs and pairs.
    template <class T, Source In, class Op>
    static CRIA_DETAIL_ACC Maybe<T> foldPiece(Acc const& acc, In const& in, std::size_t first, unsigned begin,
                                              unsigned end, Op op) {
        constexpr unsigned run = Tile<T, Grouping>::itemsPerThread;
        if (isExact<Op, T> || begin / run == end / run) return fold<T>(in, first + begin, end - begin, op);
        T* const totals = onAcc::shared<Pack<T, Tile<T, Grouping>::threads>, CoreAgent>(acc)->values;
        T* next = totals + begin / run;
        Maybe<T> rest = absent<T>();
        unsigned left = run - begin % run;
        in.visitRun(first + begin, end - begin, [&](auto item) CRIA_DETAIL_INLINED {
            rest = OnMaybe<Op>{op}(rest, Maybe<T>{static_cast<T>(item), true});
            if (--left != 0) return;
            *next++ = rest.value;
            rest.present = false;
            left = run;
        });
        T const whole = Grouping::inPairs(begin / run, end / run - 1, [&](unsigned i) -> T& { return totals[i]; }, op);
        return OnMaybe<Op>{op}(Maybe<T>{whole, true}, rest);
    }

    template <class T, Source In, class Op>
    static CRIA_DETAIL_ACC T reduceInOrder(Acc const& acc, In const& in, std::size_t first, std::size_t end, Op op) {
        return foldPiece<T>(acc, in, first, 0, static_cast<unsigned>(end - first), op).value;
    }

    template <class T, Source In, class Op>
    static CRIA_DETAIL_ACC T reduceColumns(Acc const& /*acc*/, In const& in, std::size_t first, std::size_t end,
                                           Op op) {
        T totals[Grouping::columns];
        for (T& total : totals) total = identityOf<Op, T>();
        auto const addRow = [&](std::size_t count) CRIA_DETAIL_INLINED {
            in.visitRun(first, count, [&totals, op, column = std::size_t{0}](auto item) mutable {
                totals[column] = op(totals[column], static_cast<T>(item));
                ++column;
            });
        };
        for (; end - first >= Grouping::columns; first += Grouping::columns) addRow(Grouping::columns);
        addRow(end - first);
        return Grouping::inPairs(Grouping::columns, [&](std::size_t i) -> T& { return totals[i]; }, op);
    }

    template <bool Exclusive, class T, Source In, class Out, class Op, class Before>
    static CRIA_DETAIL_ACC void scanTile(Acc const& acc, In const& in, std::size_t first, Out* out, Op op,
                                         Before before) {
        T* const scanned = Tile<T>::items(acc);
        std::size_t const count = math::min<std::size_t>(Tile<T>::size, in.size - first);
        T total = zeroBytes<T>();
        T* next = scanned;
        in.visitRun(first, 1, [&](T item) { *next++ = total = item; });
        in.visitRun(first + 1, count - 1, [&](T item) { *next++ = total = op(total, item); });

        Maybe<T> const earlier = before(Maybe<T>{total, true});
        out += first;
        if constexpr (Exclusive) *out++ = static_cast<Out>(earlier.value);
        for (std::size_t i = 0; i < count - (Exclusive ? 1 : 0); ++i)
            out[i] = static_cast<Out>(earlier.present ? static_cast<T>(op(earlier.value, scanned[i])) : scanned[i]);
    }

    template <Source In, class T, class Rest, class Predicate, class Before>
    static CRIA_DETAIL_ACC void compactTile(Acc const& acc, In const& in, std::size_t first, T* out, Rest rest,
                                            [[maybe_unused]] Predicate predicate, Before before) {
        using Whole = Tile<T, SelectSubject<Rest>>;
        constexpr bool keepsRest = !std::is_null_pointer_v<Rest>;
        T* const items = Whole::items(acc);
        T* others = nullptr;
        if constexpr (keepsRest) others = Whole::template items<Rest>(acc);
        auto const count = static_cast<unsigned>(math::min<std::size_t>(Whole::size, in.size - first));
        unsigned kept = 0, at = 0;
        [[maybe_unused]] T previous = zeroBytes<T>();
        in.visitRun(first, count, [&](T item) {
            items[kept] = item;
            if constexpr (keepsRest) others[at - kept] = item;
            if constexpr (std::is_same_v<Predicate, FirstOfRun>) {
                kept += (at == 0 ? algorithms::beginsRun(in, first) : !(previous == item)) ? 1U : 0U;
                previous = item;
            } else {
                kept += predicate(item) ? 1U : 0U;
            }
            ++at;
        });
        algorithms::deliverKept(acc, in, first, {items, count}, kept, others, before(kept), out, rest);
    }
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::algorithms
