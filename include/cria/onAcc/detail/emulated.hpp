#pragma once

#include <cria/onAcc/detail/atomicRules.hpp>
#include <cria/onAcc/detail/request.hpp>
#include <cria/onAcc/detail/turnstile.hpp>
#include <cria/onAcc/warp.hpp>

namespace cria::detail {

// A step maps a cell's old value to its new one. A portable step is plain data, which another lane can apply.

template <class Op, class T>
struct OperandStep {
    static constexpr bool portable = true;
    T operand;
    CRIA_DETAIL_ACC T operator()(T old) const { return Op{}(old, operand); }
};

template <class T>
struct CompareStep {
    static constexpr bool portable = true;
    T compare, value;
    CRIA_DETAIL_ACC T operator()(T old) const { return old == compare ? value : old; }
};

/// A user's function may refer to its thread's own variables.
template <class Value, class Function>
struct UserStep {
    static constexpr bool portable = false;
    Function& function;
    CRIA_DETAIL_ACC Bits<Value> operator()(Bits<Value> old) const {
        return bitCast<Bits<Value>>(static_cast<Value>(function(bitCast<Value>(old))));
    }
};

/// The one compare-and-swap loop. It compares bits, so it ends on a NaN too.
template <class R, class Order, class Step>
class CasLoop {
    using T = typename R::T;
    using Word = std::conditional_t<sizeof(T) >= 4 || R::template With<operation::Cas, Bits<T>>::isNative, Bits<T>,
                                    std::uint32_t>;
    using Place = CellInWord<T, Word>;
    using Tuning = Tuned<tuning::Combining, T, typename R::TargetType>;

public:
    CRIA_DETAIL_ACC CasLoop(Acc const& acc, T* cell, Step step) : acc_{acc}, place_{cell}, step_{step}, seen_{load()} {}

    CRIA_DETAIL_ACC T run() {
        if constexpr (backend::lanesRunTogether) {
            // In global memory the look at the neighbours hides behind the load. In shared memory a retry is cheaper.
            constexpr bool isShared = R::where == Memory::shared;
            if (isShared || !crowded() || changesNothing()) {
                for (int attempt = 0; attempt < (isShared ? Tuning::attemptsInShared : Tuning::attemptsInGlobal);
                     ++attempt)
                    if (tryAlone()) return place_.in(seen_);
            }
            if constexpr (isShared) return crowded() ? runTogether() : runAlone();
            else return runTogether();
        } else {
            return runAlone();
        }
    }

private:
    CRIA_DETAIL_ACC T runAlone() {
        while (!tryAlone()) {}
        return place_.in(seen_);
    }

    [[nodiscard]] CRIA_DETAIL_ACC Word load() const { return builtin<R, operation::Load>(acc_, place_.word()); }
    [[nodiscard]] CRIA_DETAIL_ACC bool crowded() const {
        return isCrowded<R>(acc_, backend::activeLanes(acc_), place_.word());
    }
    [[nodiscard]] CRIA_DETAIL_ACC Word next() const { return place_.replaced(seen_, step_(place_.in(seen_))); }

    // Worth asking before lanes combine only where it is often so.
    [[nodiscard]] CRIA_DETAIL_ACC bool changesNothing() const {
        if constexpr (isRelaxed<Order> && (isExtreme<typename R::Op> || std::is_same_v<typename R::Op, operation::Cas>))
            return next() == seen_;
        else return false;
    }

    /// Returns what the word held. A relaxed update that changes nothing need not write.
    [[nodiscard]] CRIA_DETAIL_ACC Word swapIn(Word word) const {
        if (isRelaxed<Order> && word == seen_) return seen_;
        return builtin<R, operation::Cas, Order>(acc_, place_.word(), seen_, word);
    }

    CRIA_DETAIL_ACC bool tryAlone() {
        Word const expected = seen_;
        seen_ = swapIn(next());
        return seen_ == expected;
    }

    /// Applies the steps of `peers` to `value` in lane order, which keeps floating sums serial. Sets `own` to the
    /// value before the caller's step.
    CRIA_DETAIL_ACC T applyInTurn(LaneMask lanes, MaskWord peers, unsigned rounds, T value, T& own) const {
        auto const turn = [&](unsigned source, bool isPeer) {
            bool const isOwn = isPeer && source == onAcc::warp::lane(acc_);
            if (isOwn) own = value;
            T stepped = value;
            // A portable step's shuffle does not depend on the value, so several overlap.
            if constexpr (Step::portable) stepped = shuffleValue(acc_, lanes, step_, source)(value);
            else stepped = shuffleValue(acc_, lanes, isOwn ? step_(value) : value, source);
            if (isPeer) value = stepped;
        };
        if (Step::portable && rounds > Tuning::fewPeers) {
            CRIA_UNROLL(16)
            for (unsigned source = 0; source < onAcc::warp::size(acc_); ++source)
                turn(source, (peers >> source & 1U) != 0);
        } else {
            // Unrolled by hand, since clang will not split a loop that holds shuffles. A spare turn does nothing.
            constexpr unsigned stride = Step::portable ? 2 : 1;
            CRIA_UNROLL(1)
            for (unsigned round = 0; round < rounds; round += stride) {
                CRIA_UNROLL()
                for (unsigned i = 0; i < stride; ++i, peers &= peers - 1) turn(firstOf(peers), peers != 0);
            }
        }
        return value;
    }

    /// The lanes that aim at one word make one swap, through their first. All lanes stay until the last is done,
    /// so none ever waits for a lane that lockstep has masked off.
    CRIA_DETAIL_ACC T runTogether() {
        using WarpBarrier = BuiltinBarrier<WholeBarrier, scope::Warp, backend::KernelTarget>;
        LaneMask const lanes = backend::activeLanes(acc_);
        MaskWord const wordPeers = wordOf(matchWord(acc_, lanes, addressKey<R::where>(place_.word())));
        unsigned const leader = firstOf(wordPeers);

        MaskWord cells[Place::cellsPerWord];
        MaskWord cellPeers = 0;
        CRIA_UNROLL()
        for (unsigned rank = 0; rank < Place::cellsPerWord; ++rank) {
            cells[rank] = Place::cellsPerWord == 1
                              ? wordPeers
                              : wordPeers & wordOf(backend::ballot(acc_, lanes, place_.rank() == rank));
            if (place_.rank() == rank) cellPeers = cells[rank];
        }
        auto const rounds =
            onAcc::warp::reduce(acc_, static_cast<unsigned>(countOnes(cellPeers)), operation::Max{}, lanes);

        // The leader releases and acquires for its peers.
        if constexpr (Order::releases) WarpBarrier::sync(acc_, lanes);
        if constexpr (isSeqCst<Order>) backend::fence<typename R::Scope, Order>(acc_);

        Turnstile<backend::KernelTarget> turnstile;
        T old = place_.in(seen_);
        bool leading = onAcc::warp::lane(acc_) == leader;
        while (backend::ballot(acc_, lanes, leading)) {
            bool const swapping = leading && turnstile.isOpen();
            LaneMask const swappers = backend::ballot(acc_, lanes, swapping);
            Word combined = seen_;
            unsigned nanoseconds = turnstile.swapNanoseconds;
            if (swappers) {
                Word const base = shuffleValue(acc_, lanes, seen_, leader);
                T const last = applyInTurn(lanes, swappers.test(leader) ? cellPeers : 0, rounds, place_.in(base), old);
                combined = mergeCells(lanes, cells, base, place_.replaced(base, last));
            } else {
                nanoseconds = onAcc::warp::reduce(acc_, leading ? turnstile.nanosecondsToNextLook() : ~0U,
                                                  operation::Min{}, lanes);
                backend::pause(acc_, nanoseconds);
                nanoseconds += nanoseconds / 2; // so that lanes which are nearly due look too
            }

            if (swapping) {
                Word const expected = seen_;
                seen_ = swapIn(combined);
                leading = !(seen_ == expected);
                if constexpr (R::where != Memory::shared) {
                    if (!leading) turnstile.leave(acc_);
                    else turnstile.join(acc_, place_.word());
                }
            } else if constexpr (R::where != Memory::shared) {
                if (leading) turnstile.pass(acc_, nanoseconds);
            }
        }
        if constexpr (Order::acquires) WarpBarrier::sync(acc_, lanes);
        return old;
    }

    /// Joins the changes that each cell's lanes made to `base`.
    CRIA_DETAIL_ACC Word mergeCells([[maybe_unused]] LaneMask lanes, [[maybe_unused]] MaskWord const* cells,
                                    [[maybe_unused]] Word base, Word changed) const {
        if constexpr (Place::cellsPerWord == 1) {
            return changed;
        } else {
            Word merged = base;
            CRIA_UNROLL()
            for (unsigned rank = 0; rank < Place::cellsPerWord; ++rank) {
                Word const change = backend::shuffle(acc_, lanes, changed ^ base, firstOf(cells[rank]));
                if (cells[rank] != 0) merged ^= change;
            }
            return merged;
        }
    }

    Acc const& acc_;
    Place place_;
    Step step_;
    Word seen_;
};

/// The last strategy.
struct Emulated {
    template <class R>
    static CRIA_FN_HOST_ACC constexpr bool applies() {
        using Word = std::conditional_t<sizeof(typename R::T) < 4, std::uint32_t, Bits<typename R::T>>;
        return R::template With<operation::Cas, Word>::isNative && !isAccess<typename R::Op>;
    }

    template <class R>
    static CRIA_FN_HOST_ACC constexpr Lowering lowering() {
        return Lowering::emulated;
    }

    template <class R, class Order, class T, class... Operands>
    static CRIA_DETAIL_ACC T run(Acc const& acc, T* cell, Operands... operands) {
        using Op = typename R::Op;
        using Step = std::conditional_t<std::is_same_v<Op, operation::Cas>, CompareStep<T>, OperandStep<Op, T>>;
        return CasLoop<R, Order, Step>{acc, cell, Step{operands...}}.run();
    }

    template <class R, class Order, class T, class Value, class Function>
    static CRIA_DETAIL_ACC T run(Acc const& acc, T* cell, UserStep<Value, Function> step) {
        return CasLoop<R, Order, UserStep<Value, Function>>{acc, cell, step}.run();
    }
};

} // namespace cria::detail
