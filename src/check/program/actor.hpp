#pragma once

#include "check/overwrites.hpp"
#include "check/program/ownHeap.hpp"
#include "check/site.hpp"

#include <cria/backend/check/checker.hpp>

#include <functional>
#include <memory>

// Whatever runs one thing after another: a queue, a branch of a graph, or a host thread.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// A vector clock with a time for each track.
using Times = std::vector<std::uint64_t, Own<std::uint64_t>>;

/// Returns whether `into` has changed.
bool raiseTo(Times& into, Times const& other);

/// One piece of a queue's work, or all that a host thread does.
struct Deed {
    enum class Kind : std::uint8_t { kernel, copy, fill, hostFunction, host };

    Kind kind;
    std::string name{};  ///< of a kernel
    std::string actor{}; ///< "queue 2", "the host"
    CallStack enqueued{};
    std::uint64_t sequence = 0; ///< in the order of the calls that enqueue, which a graph's work shares

    [[nodiscard]] bool isOnHost() const { return kind >= Kind::hostFunction; }
    /// "kernel Count", "a memcpy"
    [[nodiscard]] std::string text() const;
    /// If the access `isNow`, the calling thread is making it.
    [[nodiscard]] Party partyAt(Site site, bool isNow = true) const;
};

/// What an access did to a word of a History, to do the same to the next word that is like it.
struct Shortcut {
    std::uint64_t site, epoch, history;
    std::uint32_t before, after;
};
using Shortcuts = std::array<Shortcut, 512>;

/// Only the system thread that runs it uses it.
struct Actor {
    /// Takes a track of its own, which may be that of an actor whose end `creator` has seen.
    explicit Actor(Times creator);
    /// Has the track that all threads share which a library has started.
    Actor();
    Actor(Actor const&) = delete;
    Actor& operator=(Actor const&) = delete;
    ~Actor();

    [[nodiscard]] bool knows(std::uint32_t other, std::uint64_t time) const {
        return other < times.size() && time <= times[other];
    }
    void learn(Times const& other);
    /// What it does from here on is not covered by any earlier copy of its times.
    void tick();

    // Atomics and fences, for all of the actor's threads at once.
    void readFrom(Times const& cell, Ordering ordering);
    [[nodiscard]] bool publishes(Ordering ordering) const { return ordering.releases || !fenced.empty(); }
    void writeTo(Times& cell, Ordering ordering);
    void fence(Ordering ordering);

    /// Whether this is news since the last `conclude`.
    bool isFirst(Overwrites::Key key) { return reported.insert(key).second; }
    void report(Finding finding);
    /// Host threads share theirs, since one may never conclude.
    void withOverwrites(std::function<void(Overwrites&)> const& use);
    /// Hands its findings to the waits.
    void conclude(Faults* const* faults);

    std::uint32_t track = 0;
    Times times, seen, fenced;
    std::uint64_t epoch = 0; ///< changes with `times`, and is no other actor's
    std::uint64_t lastUsed = 0;
    std::shared_ptr<Deed const> deed;
    Shortcuts* shortcuts = nullptr;

    Findings findings;
    Overwrites overwrites;
    std::set<Overwrites::Key> reported;
    bool hasAwaited = false;
};

/// A number that nothing has had.
std::uint64_t freshNumber();
/// For a fork.
void lockTracks(bool locked);

/// Work is pending from its call to its end.
std::uint64_t beginPending();
void endPending(std::uint64_t sequence);
std::uint64_t lastSequence();
/// The host function of this work starts or ends.
void noteHostFunction(std::uint64_t sequence, bool runs);
bool runsHostFunctionUpTo(std::uint64_t sequence);
/// Waits, for a limited time, for all work that was enqueued before the actor's.
void awaitEarlierWork(Actor& actor);

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
