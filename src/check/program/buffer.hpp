#pragma once

#include "check/program/history.hpp"

#include <cria/backend/notes.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

struct BufferFacts : Range {
    bool isOurs = false; ///< and so has margins, and starts unwritten
    bool isOnDevice = false;
    CallStack allocated{};
    ElementType element{};
    std::vector<std::size_t> extents{}; ///< none, for an algorithm's scratch memory
};

/// Global memory, as all actors see it.
struct Buffer : BufferFacts {
    static constexpr std::uint64_t alive = UINT64_MAX;

    explicit Buffer(BufferFacts const& facts, bool isFollowed = true)
        : BufferFacts{facts}, history{*this, isFollowed ? bytes : 0} {}

    /// "the memory is element 5 of the buffer allocated at ..."
    [[nodiscard]] Party partyAt(std::uintptr_t address) const;
    /// Why `deed` may not touch these bytes, if it may not. The caller adds the party.
    [[nodiscard]] std::optional<Finding> refusal(Deed const& deed, std::uintptr_t address, std::size_t size) const;

    /// Whether the actor's read would get no byte that anything has written. If so, it has let earlier work end first,
    /// so that a missing wait shows as the race that it is.
    bool readsNothing(Actor& actor, std::size_t offset, std::size_t size) {
        return isOurs && history.written(offset / wordBytes) != wholeWord && staysUnwritten(actor, offset, size);
    }
    /// Fills it with a pattern that shows where code without hooks has written.
    void poison() const;
    /// After a copy from `source`. It must be locked.
    void takeWritten(std::size_t offset, Buffer const& source, std::size_t sourceOffset, std::size_t size);
    /// After a copy that could not be followed: what holds the whole pattern is unwritten. It must be locked.
    void unwritePoison(std::size_t offset, std::size_t size);

    History history;
    std::atomic<std::uint64_t> droppedAt{alive}; ///< the last work that may use it
    std::atomic<bool> isReleased{false};

private:
    bool staysUnwritten(Actor& actor, std::size_t offset, std::size_t size);
    [[nodiscard]] bool isUnwritten(std::size_t offset, std::size_t size) const;
    [[nodiscard]] bool needsNoValue(std::size_t offset, std::size_t size) const;
};

Finding uninitialisedRead(Party const& reader, Buffer const& buffer, std::uintptr_t address);

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
