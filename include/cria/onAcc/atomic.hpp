#pragma once

#include <cria/backend/notes.hpp>
#include <cria/core/complex.hpp>
#include <cria/onAcc/detail/atomicRules.hpp>
#include <cria/onAcc/detail/strategy.hpp>

namespace cria {
namespace detail::inline CRIA_BACKEND_NAMESPACE::atomics {

template <class Op, class T, class Rep, class Value>
CRIA_DETAIL_ACC auto operandOf(Value value) {
    if constexpr (std::is_same_v<Op, Update>) return value;
    else if constexpr (!std::is_same_v<Op, operation::Sub>) return bitCast<Rep>(static_cast<T>(value));
    else if constexpr (Floating<T>)
        return bitCast<T>(static_cast<Bits<T>>(bitCast<Bits<T>>(static_cast<T>(value)) ^ signBit<T>));
    else return operation::Sub{}(Rep{0}, bitCast<Rep>(static_cast<T>(value)));
}

/// On a GPU the compiler settles these tests wherever it can trace the pointer.
template <class Global, class Tags, class... Operands>
CRIA_DETAIL_ACC auto runWhereItLies(Acc const& acc, typename Global::T* cell, Operands... operands) {
    if (backend::isInGlobal(acc, cell)) return runRequest<Global, Tags>(acc, cell, operands...);
    if (backend::isShared(acc, cell))
        return runRequest<typename Global::template In<Memory::shared>, Tags>(acc, cell, operands...);
    if constexpr (backend::hasClusterMemory) {
        if (backend::isInCluster(acc, cell))
            return runRequest<typename Global::template In<Memory::cluster>, Tags>(acc, cell, operands...);
    }
    return tables::updateInPlace<typename Global::Op>(cell, operands...); // a thread's own variable
}

/// Every atomic call comes through here.
template <class Op, class Tags, class Cell, class... Values>
CRIA_DETAIL_ACC auto atomic(Acc const& acc, Cell* pointer, Values... values) {
    using T = std::remove_cv_t<Cell>;
    using Rules =
        AtomicRules<Op, Cell, typename Tags::Order, std::conditional_t<std::is_same_v<Op, Update>, T, Values>...>;
    if constexpr (!Rules::valid) {
        return *pointer;
    } else {
        using Global = RequestFor<Op, T, Tags, Tags::global, backend::KernelTarget>;
        using Rep = typename Global::T;
        auto* const cell = reinterpret_cast<Rep*>(const_cast<T*>(pointer));
        CRIA_ASSERT(reinterpret_cast<std::uintptr_t>(cell) % alignof(Rep) == 0,
                    "an atomic's address must be aligned to its size");

        if constexpr (!isPossible<Global>) {
            // A GPU build's host pass reads kernels that it never compiles, so it refuses nothing.
            if constexpr (std::is_same_v<typename Global::TargetType, CurrentTarget>) requirePossible<Global>();
            return *pointer;
        } else {
            constexpr bool folds = isOneOf<Op, operation::Add, operation::Sub> || isExtreme<Op> || isBitwise<Op>;
            runtime::noteAtomic<Op, T, folds && !isPack<T> && isRelaxed<typename Tags::Order> && !Tags::contended>(
                cell);
            return bitCast<T>(atomics::runWhereItLies<Global, Tags>(acc, cell, operandOf<Op, T, Rep>(values)...));
        }
    }
}

template <class Op, class T, class Tags, class... Targets>
CRIA_FN_HOST_ACC constexpr Lowering worstLowering(TargetList<Targets...> /*targets*/) {
    Lowering worst = Lowering::native;
    if constexpr (AtomicRules<Op, T, order::Relaxed>::valid) {
        if constexpr ((requirePossible<RequestFor<Op, T, Tags, Tags::global, Targets>>() && ...)) {
            ((worst =
                  extreme<true>(worst, StrategyOf<RequestFor<Op, T, Tags, Tags::global, Targets>>::template lowering<
                                           RequestFor<Op, T, Tags, Tags::global, Targets>>())),
             ...);
        }
    }
    return worst;
}

} // namespace detail::inline CRIA_BACKEND_NAMESPACE::atomics

/// Tags follow the values, in any order: a scope (device by default), an order (relaxed by default) and hints.
/// The cell's type comes from the pointer alone, and an update returns the old value.
namespace onAcc::inline CRIA_BACKEND_NAMESPACE {

/// Stores Op{}(old, value), and returns the old value. Under an Each, and for a Complex, each part is atomic by itself.
template <class Op, class T, class Value = std::remove_cv_t<T>, class... Tags>
CRIA_DETAIL_ACC std::remove_cv_t<T> atomicOp(Acc const& acc, T* pointer, Value value, [[maybe_unused]] Tags... tags) {
    if constexpr (detail::isEach<Op>) {
        T old = value;
        Op{}.detailParts.forEach([&]<class Part>(Part /*part*/, auto& cell, auto& own)
                                     CRIA_DETAIL_INLINED { own = atomicOp<Part>(acc, &cell, own, tags...); },
                                 *pointer, old);
        return old;
    } else if constexpr (detail::isComplex<T> && detail::isOneOf<Op, operation::Add, operation::Sub>) {
        auto const term = static_cast<T>(value);
        return {atomicOp<Op>(acc, &pointer->detailReal, term.real(), tags...),
                atomicOp<Op>(acc, &pointer->detailImag, term.imag(), tags...)};
    } else {
        return detail::atomics::atomic<Op, detail::atomics::AtomicTags<Tags...>>(acc, pointer, value);
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CRIA_DETAIL_ATOMIC(Op)                                                                              \
    template <class T, class Value = std::remove_cv_t<T>, class... Tags>                                    \
    CRIA_DETAIL_ACC std::remove_cv_t<T> atomic##Op(Acc const& acc, T* pointer, Value value, Tags... tags) { \
        return atomicOp<operation::Op>(acc, pointer, value, tags...);                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)
CRIA_DETAIL_ATOMIC(Add)  // atomicAdd
CRIA_DETAIL_ATOMIC(Sub)  // atomicSub
CRIA_DETAIL_ATOMIC(Mul)  // atomicMul
CRIA_DETAIL_ATOMIC(Min)  // atomicMin
CRIA_DETAIL_ATOMIC(Max)  // atomicMax
CRIA_DETAIL_ATOMIC(And)  // atomicAnd
CRIA_DETAIL_ATOMIC(Or)   // atomicOr
CRIA_DETAIL_ATOMIC(Xor)  // atomicXor
CRIA_DETAIL_ATOMIC(Exch) // atomicExch
CRIA_DETAIL_ATOMIC(Inc)  // atomicInc
CRIA_DETAIL_ATOMIC(Dec)  // atomicDec
#undef CRIA_DETAIL_ATOMIC

/// Strong, and compares bits. If it fails, the order is what is left of it without its release.
template <class T, class Compare = std::remove_cv_t<T>, class Value = std::remove_cv_t<T>, class... Tags>
CRIA_DETAIL_ACC std::remove_cv_t<T> atomicCas(Acc const& acc, T* pointer, Compare compare, Value value,
                                              Tags... /*tags*/) {
    return detail::atomics::atomic<operation::Cas, detail::atomics::AtomicTags<Tags...>>(acc, pointer, compare, value);
}

/// Stores function(old). The function may run more than once, and must not wait for other threads.
template <class T, class Function, class... Tags>
CRIA_DETAIL_ACC std::remove_cv_t<T> atomicUpdate(Acc const& acc, T* pointer, Function function, Tags... /*tags*/) {
    return detail::atomics::atomic<detail::tables::Update, detail::atomics::AtomicTags<Tags...>>(
        acc, pointer, detail::atomics::UserStep<std::remove_cv_t<T>, Function>{function});
}

/// The cell's value. Its order cannot release.
template <class T, class... Tags>
CRIA_DETAIL_ACC std::remove_cv_t<T> atomicLoad(Acc const& acc, T* pointer, Tags... /*tags*/) {
    return detail::atomics::atomic<operation::Load, detail::atomics::AtomicTags<Tags...>>(acc, pointer);
}

/// Stores the value. Its order cannot acquire.
template <class T, class Value = std::remove_cv_t<T>, class... Tags>
CRIA_DETAIL_ACC void atomicStore(Acc const& acc, T* pointer, Value value, Tags... /*tags*/) {
    detail::atomics::atomic<operation::Store, detail::atomics::AtomicTags<Tags...>>(acc, pointer, value);
}

/// Backs off until the cell's bits differ from `old`'s, and returns the new value.
template <class T, class Value = std::remove_cv_t<T>, class... Tags>
CRIA_DETAIL_ACC std::remove_cv_t<T> atomicWait(Acc const& acc, T* pointer, Value old, Tags... tags) {
    using Plain = std::remove_cv_t<T>;
    if constexpr (detail::atomics::AtomicRules<operation::Load, T, typename detail::atomics::AtomicTags<Tags...>::Order,
                                               Value>::valid) {
        auto const unwanted = detail::bitCast<detail::Bits<T>>(static_cast<Plain>(old));
        using Pauses = detail::tables::Tuned<detail::tables::tuning::Waiting, void, detail::backend::KernelTarget>;
        for (unsigned nanoseconds = Pauses::first;; nanoseconds *= nanoseconds < Pauses::longest ? 2 : 1) {
            Plain const value = atomicLoad(acc, pointer, tags...);
            if (!(detail::bitCast<detail::Bits<T>>(value) == unwanted)) return value;
            detail::backend::pause(acc, nanoseconds);
        }
    } else {
        return *pointer;
    }
}

// An atomic that compares goes wrong without a word if its value was cut short. It may well fit, so these only warn.
#define CRIA_DETAIL_WARNS \
    [[deprecated("cria: this value is cut to the cell's narrower type before it is compared; convert it first")]]

template <class Op, class T, class Value, class... Tags>
    requires detail::atomics::CutToFit<Value, T> && detail::atomics::ordersValues<Op>
CRIA_DETAIL_WARNS CRIA_DETAIL_ACC std::remove_cv_t<T> atomicOp(Acc const& acc, T* pointer, Value value, Tags... tags) {
    return atomicOp<Op>(acc, pointer, static_cast<std::remove_cv_t<T>>(value), tags...);
}

template <class T, class Compare, class Value = std::remove_cv_t<T>, class... Tags>
    requires detail::atomics::CutToFit<Compare, T>
CRIA_DETAIL_WARNS CRIA_DETAIL_ACC std::remove_cv_t<T> atomicCas(Acc const& acc, T* pointer, Compare compare,
                                                                Value value, Tags... tags) {
    return atomicCas(acc, pointer, static_cast<std::remove_cv_t<T>>(compare), value, tags...);
}

#define CRIA_DETAIL_ATOMIC(name)                                                                        \
    template <class T, class Value, class... Tags>                                                      \
        requires detail::atomics::CutToFit<Value, T>                                                    \
    CRIA_DETAIL_WARNS CRIA_DETAIL_ACC std::remove_cv_t<T> name(Acc const& acc, T* pointer, Value value, \
                                                               Tags... tags) {                          \
        return name(acc, pointer, static_cast<std::remove_cv_t<T>>(value), tags...);                    \
    }
CRIA_DETAIL_ATOMIC(atomicMin)
CRIA_DETAIL_ATOMIC(atomicMax)
CRIA_DETAIL_ATOMIC(atomicInc)
CRIA_DETAIL_ATOMIC(atomicDec)
CRIA_DETAIL_ATOMIC(atomicWait)
#undef CRIA_DETAIL_ATOMIC
#undef CRIA_DETAIL_WARNS

/// Orders the thread's own accesses as the threads of the scope see them. It waits for no other thread.
template <class Scope, class Order = order::SeqCst>
CRIA_DETAIL_ACC void memFence(Acc const& acc, Scope /*scope*/, Order /*order*/ = {}) {
    constexpr bool tagged = detail::isScope<Scope> && detail::isOrder<Order>;
    static_assert(tagged, "cria: memFence takes a scope and then an order");
    static_assert(!detail::isRelaxed<Order>,
                  "cria: a relaxed fence orders nothing; use order::acquire, release, acqRel or seqCst");
    if constexpr (tagged) detail::backend::fence<Scope, Order>(acc);
}

/// How `target` carries out Op on a T in global memory.
template <class Op, class T, class Scope = scope::Device, class... Hints, detail::Vendor Maker, unsigned Number>
CRIA_FN_HOST_ACC constexpr Lowering atomicLowering(detail::Target<Maker, Number> /*target*/) {
    using Target = detail::Target<Maker, Number>;
    constexpr bool ofBackend = Maker == detail::backend::KernelTarget::vendor;
    static_assert(ofBackend || std::is_same_v<Target, detail::CurrentTarget>,
                  "cria: atomicLowering knows only the targets of the backend that it is compiled for");
    using Targets = std::conditional_t<ofBackend, detail::TargetList<Target>, detail::backend::ConfiguredTargets>;
    return detail::atomics::worstLowering<Op, T, detail::atomics::AtomicTags<Scope, Hints...>>(Targets{});
}

/// For the current target, or, in the host pass of a GPU build, the worst of the configured ones.
template <class Op, class T, class Scope = scope::Device, class... Hints>
CRIA_FN_HOST_ACC constexpr Lowering atomicLowering() {
    return atomicLowering<Op, T, Scope, Hints...>(detail::CurrentTarget{});
}

} // namespace onAcc::inline CRIA_BACKEND_NAMESPACE
} // namespace cria
