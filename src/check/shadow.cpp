#include "check/launch.hpp"

#include <algorithm>

// An access is forgotten only if whatever races with it also races with one that is kept, or once it has raced.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

void dropBytes(Access& access, unsigned bytes) { access.bytes = access.bytes & ~bytes & 15U; }
void addBytes(Access& access, unsigned bytes) { access.bytes = (access.bytes | bytes) & 15U; }
bool isPromise(Access const& access) { return access.atomic == 0 && access.scope == promisedScope; }
bool isEmpty(Access const& access) { return access.bytes == 0; }

bool sameStep(Access const& a, Access const& b) { return a.site == b.site && a.block == b.block && a.time == b.time; }

/// The bytes that one pass of `thin` has seen.
unsigned marked(std::uint64_t mark, std::uint64_t pass) { return mark >> 4 == pass ? mark & 15U : 0; }

} // namespace

Shadow::Shadow(Launch& launch, std::uint32_t blocks)
    : launch_{launch}, timeBits_{Access::timeBits - std::min<unsigned>(std::bit_width(blocks - 1), Access::timeBits)} {}

/// Whether the two race unless something orders them.
inline bool Shadow::conflict(Access const& old, Access const& access, Level spread) const {
    if ((old.bytes & access.bytes) == 0 || (old.writes | access.writes) == 0) return false;
    if ((old.atomic & access.atomic) == 0) return true;
    unsigned const scope = std::min<unsigned>(old.scope, access.scope);
    return scope < deviceLevel && (scope < spread || scope < launch_.distance(old, access));
}

/// Whether `access` makes `old` needless, if it comes after it.
inline bool Shadow::standsFor(Access const& access, Access const& old) const {
    if (access.writes != 0 && access.atomic == 0) return true;
    return access.isLike(old) && (access.atomic == 0 || launch_.distance(old, access) <= access.scope);
}

/// Its block has ended without releasing it, so nothing can ever be ordered after it.
inline bool Shadow::isOrphan(Access const& access) const {
    if (access.block >= launch_.published.size()) return false;
    return launch_.published[access.block] <= (access.copy != 0 ? 0U : access.time);
}

/// Nothing but a barrier of its whole block orders anything after it, and that orders all earlier accesses too.
bool Shadow::isSealed(Access const& access) const {
    if (isOrphan(access)) return true;
    auto const& byBarrier = launch_.blockOf(access).endedByBarrier;
    return access.copy == 0 && access.time < byBarrier.size() && byBarrier[access.time];
}

[[gnu::always_inline]] inline bool Shadow::compare(Access& old, Access const& access, Thread& thread) {
    if ((old.bytes & access.bytes) == 0) return false;
    bool const conflicts = conflict(old, access, warpLevel);
    bool const replaces = standsFor(access, old);
    if (!conflicts && !replaces) return false;
    bool const ordered = happensBefore(old, thread, thread.known.real);
    if (conflicts && (isPromise(old) || isPromise(access))) [[unlikely]]
        reportBrokenPromise(thread, old, access);
    else if (conflicts && !ordered) [[unlikely]] reportRace(thread, old, access);
    if (ordered ? replaces : conflicts) dropBytes(old, access.bytes);
    return (old.atomic & old.writes & access.writes) != 0 && access.atomic == 0;
}

bool Shadow::record(Cell& cell, Access access, Thread& thread) {
    if (cell.slots[0].rest == Cell::crowded) return recordInCrowd(crowds_[cell.slots[0].step], access, thread);
    Access first = unpack(cell.slots[0]), second = unpack(cell.slots[1]);
    bool replacedAtomic = compare(first, access, thread);
    replacedAtomic |= compare(second, access, thread);

    auto const absorbs = [&](Access& old) CRIA_DETAIL_INLINED {
        if (isEmpty(old) || !old.isLike(access)) return false;
        if (old.covers(access) && isOrphan(old)) return true;
        if (!sameStep(old, access) || old.thread != access.thread) return false;
        addBytes(old, access.bytes);
        return true;
    };
    if (!absorbs(first) && !absorbs(second)) {
        if (!fits(access) || (!isEmpty(first) && !isEmpty(second))) {
            append(crowdFor(cell, first, second), access);
            return replacedAtomic;
        }
        if (isEmpty(first)) first = access;
        else second = access;
    }
    cell.slots = {isEmpty(first) ? Cell::Slot{} : pack(first), isEmpty(second) ? Cell::Slot{} : pack(second)};
    return replacedAtomic;
}

Shadow::Crowd& Shadow::crowdFor(Cell& cell, Access const& first, Access const& second) {
    if (spare_.empty()) {
        spare_.push_back(static_cast<std::uint32_t>(crowds_.size()));
        crowds_.emplace_back();
    }
    Crowd& crowd = crowds_[spare_.back()];
    crowd.cell = &cell;
    bool const inOrder = first.block != second.block ? first.block < second.block : first.time <= second.time;
    for (Access const* const access : {inOrder ? &first : &second, inOrder ? &second : &first})
        if (!isEmpty(*access)) append(crowd, *access);
    cell = {{{{spare_.back(), Cell::crowded}}}};
    spare_.pop_back();
    return crowd;
}

bool Shadow::recordInCrowd(Crowd& crowd, Access const& access, Thread& thread) {
    bool replacedAtomic = false;
    bool needed = true;
    for (Group& group : crowd.groups) {
        auto& accesses = group.accesses;
        if (accesses.empty()) continue;
        if (conflict(group.first, access, group.spread)) {
            if (accesses.size() > 8 && group.thinnedAt != launch_.barriersPassed) thin(group);
            for (Access& old : accesses) replacedAtomic |= compare(old, access, thread);
            std::erase_if(accesses, isEmpty);
        } else if (group.first.isLike(access)) {
            if (isOrphan(accesses.front()) && accesses.front().covers(access)) {
                needed = false;
                continue;
            }
            compare(accesses.back(), access, thread);
            if (isEmpty(accesses.back())) accesses.pop_back();
        }
    }
    if (needed) append(crowd, access);
    return replacedAtomic;
}

void Shadow::append(Crowd& crowd, Access const& access) {
    if (!std::exchange(crowd.touched, true)) touched_.push_back(&crowd);
    Group* group = nullptr;
    for (Group& other : crowd.groups) {
        if (other.accesses.empty()) {
            if (group == nullptr) group = &other;
        } else if (other.first.isLike(access)) {
            group = &other;
            break;
        }
    }
    if (group == nullptr) group = &crowd.groups.emplace_back();
    if (group->accesses.empty()) {
        group->first = access;
        group->spread = warpLevel;
        group->limit = 2048;
    }
    addBytes(group->first, access.bytes);
    if (access.atomic != 0) group->spread = std::max(group->spread, launch_.distance(group->first, access));
    group->accesses.push_back(access);
    if (group->accesses.size() < group->limit) return;
    thin(*group);
    group->limit = std::max(group->limit, 2 * group->accesses.size());
}

/// Of the resident blocks' accesses, keeps each thread's last, and none before a sealed one of the same block.
void Shadow::thin(Group& group) {
    auto& accesses = group.accesses;
    group.thinnedAt = launch_.barriersPassed;
    ++pass_;
    Access* sealed = nullptr;
    auto at = accesses.rbegin();
    for (; at != accesses.rend() && at->block >= launch_.firstResident; ++at) {
        Access& access = *at;
        BlockState& block = launch_.blockOf(access);
        bool const timed = access.copy == 0 || isOrphan(access);
        std::uint64_t& own = block.threads[access.thread].marks[access.copy];
        if (timed) dropBytes(access, marked(block.mark, pass_));
        if (!isEmpty(access)) dropBytes(access, marked(own, pass_));
        if (isEmpty(access)) continue;
        own = pass_ << 4 | marked(own, pass_) | access.bytes;
        if (!isSealed(access)) continue;

        block.mark = pass_ << 4 | marked(block.mark, pass_) | access.bytes;
        // Neighbouring threads often take a byte each.
        if (sealed != nullptr && sameStep(*sealed, access)) {
            addBytes(*sealed, access.bytes);
            sealed->merged = 1;
            access.bytes = 0;
        } else {
            sealed = &access;
        }
    }
    accesses.erase(std::remove_if(at.base(), accesses.end(), isEmpty), accesses.end());
}

void Shadow::settle(Crowd& crowd) {
    std::size_t left = 0;
    for (Group& group : crowd.groups) {
        if (group.accesses.empty()) continue;
        auto const lastStandsForAll = [&] {
            return isOrphan(group.accesses.back()) && group.accesses.back().covers(group.first);
        };
        if (!lastStandsForAll()) thin(group);
        if (lastStandsForAll()) group.accesses.erase(group.accesses.begin(), group.accesses.end() - 1);
        left += group.accesses.size();
    }
    Cell kept{};
    if (left > kept.slots.size()) return;
    for (Group const& group : crowd.groups) {
        for (Access const& access : group.accesses) {
            if (!fits(access)) return;
            kept.slots[--left] = pack(access);
        }
    }
    Cell& cell = *crowd.cell;
    clear(cell);
    cell = kept;
}

void Shadow::settle() {
    for (Crowd* const crowd : touched_) {
        crowd->touched = false;
        if (crowd->cell != nullptr) settle(*crowd);
    }
    touched_.clear();
}

void Shadow::clear(Cell& cell) {
    if (cell.slots[0].rest == Cell::crowded) {
        Crowd& crowd = crowds_[cell.slots[0].step];
        for (Group& group : crowd.groups) group.accesses.clear();
        crowd.cell = nullptr;
        spare_.push_back(cell.slots[0].step);
    }
    cell = {};
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
