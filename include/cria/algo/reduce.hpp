#pragma once

#include <cria/algo/block.hpp>
#include <cria/algo/detail/host.hpp>

namespace cria {
namespace detail {

/// Writes each block's share of the input, reduced, to out[block]. A single block puts `init` before it.
template <class T, class Op>
struct Reduce {
    static constexpr unsigned maxThreads = oneThreadBlocks ? 1 : 256;
    static constexpr unsigned run = oneThreadBlocks ? 4096 : itemsIn<T>(32);
    static constexpr std::size_t tile = std::size_t{maxThreads} * run;

    Op op;
    T init;

    CRIA_FN_ACC void operator()(Acc const& acc, View<T const> in, T* out) const {
        Maybe<T> const total = reduceShare(acc, in);
        if (acc.threadIndex() == 0)
            out[acc.blockIndex()] = OnMaybe<Op>{op}(Maybe<T>{init, acc.blocksPerGrid() == 1}, total).value;
    }

private:
    [[nodiscard]] CRIA_DETAIL_ACC Maybe<T> reduceShare(Acc const& acc, View<T const> in) const {
        if constexpr (hasIdentity<Op, T>) {
            T total = identityOf<Op, T>();
            forEachItem<run>(acc, in.size(), [&](T item) { total = op(total, item); }, in.data());
            return {algo::block::reduce(acc, total, op), in.size() != 0};
        } else {
            // The operation may not commute, so a block takes adjacent tiles, and a warp adjacent parts of them.
            OnMaybe<Op> const lifted{op};
            ContiguousWalk<std::size_t> const tiles{shareOf(acc, worker::blocksInGrid), ceilDiv(in.size(), tile)};
            std::size_t const step = std::size_t{onAcc::warp::laneCount(acc)} * run;
            std::size_t at = tiles.index() * tile + onAcc::warp::index(acc) * tiles.remaining() * step +
                             onAcc::warp::lane(acc) * run;
            Maybe<T> total{init, false};
            for (std::size_t turn = 0; turn < tiles.remaining(); ++turn, at += step)
                total = lifted(total, onAcc::warp::reduce(acc, reduceRun(in, at), lifted));
            total.present = total.present && onAcc::warp::lane(acc) == 0;
            return algo::block::reduce(acc, total, lifted);
        }
    }

    [[nodiscard]] CRIA_DETAIL_ACC Maybe<T> reduceRun(View<T const> in, std::size_t at) const {
        if (at >= in.size()) return {init, false};
        auto const fold = [&](T const* items, std::size_t count) {
            T total = items[0];
            for (std::size_t i = 1; i < count; ++i) total = op(total, items[i]);
            return Maybe<T>{total, true};
        };
        if (oneThreadBlocks || in.size() - at < run || !isAlignedForPacks<run>(in.data()))
            return fold(&in[at], math::min<std::size_t>(run, in.size() - at));
        Pack<T, run> const pack = *reinterpret_cast<Pack<T, run> const*>(&in[at]);
        return fold(pack.values, run);
    }
};

/// Calls then(address) once the work that leaves the result there is enqueued. A null `result` means scratch memory.
template <class T, class Op, class Then>
auto reduceInto(onHost::Queue const& queue, View<T const> in, T* result, T const& init, Op op, Then then) {
    using Kernel = Reduce<T, Op>;
    std::size_t const blocks = in.size() <= 4 * Kernel::tile ? 1 : blocksFor(queue, in.size(), 2 * Kernel::tile, 32);
    Scratch const scratch{queue, (blocks + 1) * sizeof(T)};
    T* const partials = scratch.as<T>();
    if (result == nullptr) result = partials + blocks;
    if (blocks > 1) {
        queue.enqueue(onHost::ThreadSpec{.blocks = blocks, .threads = Kernel::maxThreads}, Kernel{op, init}, in,
                      partials);
        in = {partials, blocks};
    }
    queue.enqueue(onHost::ThreadSpec{.threads = Kernel::maxThreads}, Kernel{op, init}, in, result);
    return then(result);
}

} // namespace detail

namespace algo {

/// init op in[0] op in[1] ..., for an associative `op`. Waits for the queue.
template <class In, class Op = operation::Add>
auto reduce(onHost::Queue const& queue, In const& in, detail::ElementOf<In const> const& init, Op op = {}) {
    using T = detail::ElementOf<In const>;
    return detail::reduceInto<T>(queue, detail::flatView("reduce", in), nullptr, init, op,
                                 [&](T const* result) { return detail::fetch(queue, result); });
}

/// The same into the one element of `out`, without waiting.
template <class In, detail::HasView Out, class Op = operation::Add>
void reduce(onHost::Queue const& queue, In const& in, Out const& out, detail::ElementOf<In const> const& init,
            Op op = {}) {
    using T = detail::ElementOf<In const>;
    View<T> const result = detail::flatView("reduce", out);
    detail::requireSameSize("reduce", "the output", result.size(), "a result", 1);
    detail::reduceInto<T>(queue, detail::flatView("reduce", in), result.data(), init, op, [](T const* /*result*/) {});
}

} // namespace algo
} // namespace cria
