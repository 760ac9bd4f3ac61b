#pragma once

#include "check/site.hpp"

#include <bit>
#include <deque>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

struct Launch;
struct Thread;

/// One access to some bytes of a 4-byte word.
struct Access {
    static constexpr unsigned timeBits = 28;

    std::uint32_t block; ///< its rank, in the order that blocks start
    std::uint32_t time : timeBits;
    std::uint32_t writes : 1;
    std::uint32_t atomic : 1;
    std::uint32_t scope : 2;
    std::uint32_t bytes : 4; ///< a mask; with none, there is no access
    std::uint32_t thread : 10;
    std::uint32_t copy : 1;   ///< made by the thread's asynchronous copy, whose number `time` then is
    std::uint32_t merged : 1; ///< stands for several threads of the block
    std::uint32_t site : 16;

    /// As g++ copies it. It would store the fields one by one, and then stall on loading them together.
    struct [[gnu::packed]] Words {
        std::uint64_t blockAndTime;
        std::uint32_t rest;
    };

    static Access of(std::uint32_t block, std::uint32_t timeAndKind, std::uint32_t rest) {
        static_assert(std::endian::native == std::endian::little);
        return std::bit_cast<Access>(Words{block | std::uint64_t{timeAndKind} << 32, rest});
    }
    static Access of(std::uint32_t block, std::uint32_t time, bool writes, bool atomic, unsigned scope, unsigned bytes,
                     unsigned thread, bool copy, unsigned site) {
        return of(block, time | unsigned{writes} << 28 | unsigned{atomic} << 29 | scope << 30,
                  bytes | thread << 4 | unsigned{copy} << 14 | site << 16);
    }

    [[nodiscard]] bool isLike(Access const& other) const {
        return writes == other.writes && atomic == other.atomic && scope == other.scope;
    }
    [[nodiscard]] bool covers(Access const& other) const { return (other.bytes & ~bytes & 15) == 0; }
};

/// The accesses to a word that a later one could still race with. All zero at first.
struct Cell {
    /// An Access whose block and time share the bits of the time.
    struct Slot {
        std::uint32_t step, rest;
    };

    /// If two slots are too few, or too narrow, the first one's step is the number of a crowd instead.
    static constexpr std::uint32_t crowded = 1U << 15;

    std::array<Slot, 2> slots;
};

/// Keeps a launch's cells, and reports each access that races with an earlier one.
class Shadow {
public:
    Shadow(Launch& launch, std::uint32_t blocks);

    /// Returns whether a plain write has replaced an atomic one.
    bool record(Cell& cell, Access access, Thread& thread);

    /// It has no bytes if the step does not fit.
    [[nodiscard]] Cell::Slot plainSlot(std::uint32_t block, std::uint32_t time, bool writes, unsigned bytes,
                                       unsigned thread, unsigned site) const {
        Access const access = Access::of(block, time, writes, false, warpLevel, bytes, thread, false, site);
        return fits(block, time) ? pack(access) : Cell::Slot{};
    }
    /// Records a plain access in a cell that has only the same thread's to the same bytes, or one that cannot race
    /// with it. Otherwise it returns false.
    [[gnu::always_inline]] bool recordAtOnce(Cell& cell, Cell::Slot slot) const {
        constexpr std::uint32_t writes = 1U << Access::timeBits;
        auto const isOwn = [&](Cell::Slot old) {
            return old.rest == 0 ||
                   (((old.step ^ slot.step) & ~writes) >> timeBits_ == 0 && (old.rest ^ slot.rest) << 16 == 0);
        };
        auto& [first, second] = cell.slots;
        if (slot.rest == 0) return false;
        if (!isOwn(first) || !isOwn(second)) {
            bool const conflicts = ((first.step | slot.step) & writes) != 0 && (first.rest & slot.rest & 15) != 0;
            if (conflicts || second.rest != 0 || first.rest == Cell::crowded) return false;
            second = slot;
            return true;
        }
        if ((slot.step & writes) != 0) cell = {{slot}};
        else if ((second.step & writes) != 0) first = slot;
        else cell.slots[(first.step & writes) != 0 ? 1 : 0] = slot;
        return true;
    }
    /// Once the resident blocks have ended, few of their accesses still have to be told apart.
    void settle();
    void clear(Cell& cell);

private:
    /// Accesses that are alike, oldest first. One look tells whether a new access can race with any of them.
    struct Group {
        std::vector<Access> accesses;
        Access first;             ///< with the bytes of all
        Level spread = warpLevel; ///< the scope that includes all their threads
        std::size_t limit = 0;    ///< the size at which to thin them out
        std::uint64_t thinnedAt = 0;
    };
    struct Crowd {
        std::vector<Group> groups; ///< an empty one is spare
        Cell* cell = nullptr;
        bool touched = false;
    };

    static constexpr std::uint32_t stepMask = (1U << Access::timeBits) - 1;

    [[nodiscard]] bool fits(std::uint32_t block, std::uint32_t time) const {
        return time >> timeBits_ == 0 && block >> (Access::timeBits - timeBits_) == 0;
    }
    [[nodiscard]] bool fits(Access const& access) const { return fits(access.block, access.time); }
    [[nodiscard]] Cell::Slot pack(Access const& access) const {
        auto const [block, time, rest] = std::bit_cast<std::array<std::uint32_t, 3>>(access);
        return {block << timeBits_ | time, rest};
    }
    [[nodiscard]] Access unpack(Cell::Slot slot) const {
        std::uint32_t const block = (slot.step & stepMask) >> timeBits_;
        return Access::of(block, slot.step ^ block << timeBits_, slot.rest);
    }

    [[nodiscard]] bool conflict(Access const& old, Access const& access, Level spread) const;
    [[nodiscard]] bool standsFor(Access const& access, Access const& old) const;
    [[nodiscard]] bool isOrphan(Access const& access) const;
    [[nodiscard]] bool isSealed(Access const& access) const;
    bool compare(Access& old, Access const& access, Thread& thread);
    bool recordInCrowd(Crowd& crowd, Access const& access, Thread& thread);
    Crowd& crowdFor(Cell& cell, Access const& first, Access const& second);
    void append(Crowd& crowd, Access const& access);
    void thin(Group& group);
    void settle(Crowd& crowd);

    Launch& launch_;
    unsigned timeBits_; ///< of a slot: those that the blocks leave
    std::deque<Crowd> crowds_;
    std::vector<std::uint32_t> spare_;
    std::vector<Crowd*> touched_;
    std::uint64_t pass_ = 0;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
