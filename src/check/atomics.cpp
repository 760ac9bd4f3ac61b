#include "check/launch.hpp"
#include "check/program/host.hpp"
#include "common/fail.hpp"

#if defined(__clang__)
#pragma clang diagnostic ignored "-Watomic-alignment" // libatomic picks the 16-byte instruction at run time
#endif

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

struct Call {
    void* cell;
    std::uint8_t bytes;
    AtomicOp op;
    Ordering ordering;
    Wide value, compare;
    void const* returnAddress;

    [[nodiscard]] Site site(bool writes) const {
        return {returnAddress, writes ? Action::atomicWrite : Action::atomicRead, ordering.scope};
    }
    [[nodiscard]] bool reads() const { return op != AtomicOp::store; }
    /// An exchange is often meant as a store.
    [[nodiscard]] bool needsValue() const { return reads() && op != AtomicOp::exchange; }
};

struct Applied {
    Wide old;
    bool wrote, changed;
};

Wide updated(AtomicOp op, Wide old, Wide value) {
    switch (op) {
    case AtomicOp::add:
        return old + value;
    case AtomicOp::bitAnd:
        return old & value;
    case AtomicOp::bitOr:
        return old | value;
    case AtomicOp::bitXor:
        return old ^ value;
    case AtomicOp::nand:
        return ~(old & value);
    default:
        return value;
    }
}

/// A real atomic, since the host and other queues may share the cell.
template <class T>
Applied perform(Call const& call) {
    auto* const cell = static_cast<T*>(call.cell);
    for (T old = __atomic_load_n(cell, __ATOMIC_SEQ_CST);;) {
        if (call.op == AtomicOp::load || (call.op == AtomicOp::cas && old != static_cast<T>(call.compare)))
            return {old, false, false};
        auto const next = static_cast<T>(updated(call.op, old, call.value));
        if (__atomic_compare_exchange_n(cell, &old, next, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
            return {old, true, next != old};
    }
}

Applied perform(Call const& call) {
    switch (call.bytes) {
    case 1:
        return perform<std::uint8_t>(call);
    case 2:
        return perform<std::uint16_t>(call);
    case 4:
        return perform<std::uint32_t>(call);
    case 8:
        return perform<std::uint64_t>(call);
    default:
        return perform<Wide>(call);
    }
}

/// Under the buffer's lock, so that whoever sees the value also sees what it releases.
Applied performIn(Buffer& buffer, Actor& actor, Call const& call) {
    std::size_t const offset = reinterpret_cast<std::uintptr_t>(call.cell) - buffer.begin;
    std::scoped_lock const lock{buffer.history};
    auto& released = buffer.history.released;
    bool const reachesOthers = call.ordering.scope >= deviceLevel;
    if (reachesOthers && call.reads() && !released.empty())
        for (std::size_t const cell : {offset, History::anyCell})
            if (auto const found = released.find(cell); found != released.end())
                actor.readFrom(found->second, call.ordering);
    Applied const applied = perform(call);
    buffer.history.recordRange(actor, offset, call.bytes, call.site(applied.wrote));
    if (reachesOthers && applied.wrote && actor.publishes(call.ordering))
        actor.writeTo(released[call.ordering.scope == systemLevel ? offset : History::anyCell], call.ordering);
    return applied;
}

Applied performOnHost(Call const& call) {
    if (quietPages == nullptr) return perform(call);
    Hidden const hidden;
    if (!hidden) return perform(call);
    Buffer* const buffer = isQuiet(call.cell) ? nullptr
                                              : admitOnHost(hidden, call.cell, call.bytes,
                                                            call.site(call.op != AtomicOp::load), call.needsValue());
    OnHost const self{hidden};
    if (buffer != nullptr) return performIn(*buffer, self.actor, call);
    HeldClock const cell{call.cell};
    Applied const applied = perform(call);
    if (call.reads()) self.actor.readFrom(cell.times, call.ordering);
    if (applied.wrote && self.actor.publishes(call.ordering)) self.actor.writeTo(cell.times, call.ordering);
    return applied;
}

[[gnu::noinline]] Wide performChecked(Call const& call) {
    Unwatched const self;
    Thread& thread = self.thread;
    Launch& launch = *thread.launch;
    SiteId const site = launch.sites.idOf(call.site(call.op != AtomicOp::load));
    if (auto const excess = reinterpret_cast<std::uintptr_t>(call.cell) & (call.bytes - 1U); excess != 0)
        launch.stop(
            {Kind::misalignedAtomic,
             {launch.partyOf(thread, site)},
             join("The address is ", excess, " past a multiple of ", +call.bytes, ". Align the cell to its size.")});
    Buffer* const buffer = requireValid(thread, call.cell, call.bytes, site);
    if (buffer != nullptr && call.needsValue()) expectWritten(thread, call.cell, call.bytes, site);
    launch.actor.overwrites.compare();

    auto const [old, wrote, changed] = buffer != nullptr ? performIn(*buffer, launch.actor, call) : perform(call);
    if (call.reads()) readFrom(thread, call.cell, call.ordering, site);
    touchInLaunch(thread, call.cell, call.bytes, call.op == AtomicOp::cas ? launch.sites.idOf(call.site(wrote)) : site,
                  call.reads());
    if (wrote) writeTo(thread, call.cell, call.ordering, site, call.reads());

    Poll const read{call.cell, static_cast<std::uint64_t>(old ^ old >> 64), site};
    if (!changed) {
        poll(thread, read, __builtin_dwarf_cfa());
        return old;
    }
    noteChange(thread, read, site);
    // This may have taken a lock, and other lanes should find it taken.
    if (call.op == AtomicOp::cas || call.op == AtomicOp::exchange) {
        remember(thread, read);
        endTurn(thread);
    } else {
        endTurnByChance(thread);
    }
    return old;
}

} // namespace

Wide atomicAt(void* cell, std::uint8_t bytes, AtomicOp op, Ordering ordering, Wide value, Wide compare,
              void const* returnAddress) {
    // Puts the kernel's registers on the stack, where `poll` sees them.
    __builtin_unwind_init();
    Call const call{cell, bytes, op, ordering, value, compare, returnAddress};
    return watched == nullptr ? performOnHost(call).old : performChecked(call);
}

void describeAtomic(void const* cell, AtomicFacts facts) {
    if (watched == nullptr || !watched->launch->advisor || watched->owns(cell)) return;
    Unwatched const self;
    Thread const& thread = self.thread;
    auto const address = reinterpret_cast<std::uintptr_t>(cell);
    auto const note = [&, caller = __builtin_return_address(0)](Traffic traffic) {
        thread.launch->advisor->note(thread.block->rank, thread.index, {caller, traffic, 1}, address);
    };
    if (facts.isEmulated) note(Traffic::emulated);
    // Shared memory's own atomics are as fast as combining.
    if (facts.couldCombine && !isShared(thread, address)) note(Traffic::combinable);
}

Wide atomic(void* cell, std::uint8_t bytes, AtomicOp op, Ordering ordering, Wide value, Wide compare) {
    return atomicAt(cell, bytes, op, ordering, value, compare, __builtin_return_address(0));
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
