#pragma once

#include "check/clock.hpp"
#include "check/shadow.hpp"
#include "check/words.hpp"

#include <cria/backend/check/checker.hpp>

#include <map>
#include <memory>

// What the checker keeps for each resident thread and block.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// The accesses that are ordered before some point: those of a thread, or of a block, below its time in the clock.
struct Knowledge {
    Clock real;
    Clock ideal;        ///< what it would be if every scope were wide enough, which tells the kinds of race apart
    SiteId culprit = 0; ///< the narrowest release or acquire on the way
};

/// A thread's past at a release. It becomes a clock only if an atomic publishes it.
struct Release {
    Knowledge known;
    std::uint32_t floor = 0, time = 0;
    SiteId site = 0;
};

/// The release sequence of an atomic cell.
struct Published {
    /// The releases that reach throughout one warp, block or cluster.
    struct Local {
        Level level;
        std::uint32_t block, warp;
        Clock clock;
    };

    Knowledge everywhere;
    std::vector<Local> local;
    bool hasNarrow = false;
    Access lastUpdate{}; ///< has no bytes if a store came last
};

struct SplitPhases {
    Knowledge gathering, complete;
};

/// What goes with the addresses of a block's shared memory, or with all others.
struct SyncObjects {
    std::unordered_map<void const*, Published> cells;
    std::unordered_map<void const*, SplitPhases> barriers;
};

/// By the width of the fence.
struct Fences {
    std::array<Release, deviceLevel + 1> released;
    std::array<Clock, deviceLevel + 1> acquirable;
    Knowledge seen; ///< only its ideal clock and its culprit
};

struct Poll {
    void const* cell;
    std::uint64_t value;
    SiteId site;
};

/// The last different things that a thread has read from atomics.
struct Polls {
    std::array<Poll, 4> recent;
    std::uint64_t count = 0;
    std::uint64_t repeats = 0;     ///< since the last new one
    std::uint32_t thisTurn = 0;    ///< repeats since it last wrote, or let others run
    std::uint64_t fingerprint = 0; ///< of its stack, at an earlier repeat
    Poll awaited;                  ///< while it is known to wait
};

struct BlockState;

struct Thread {
    enum class State : std::uint8_t { running, atBarrier, inWarpOperation, ended };

    [[nodiscard]] bool owns(void const* address) const {
        return stack.holds(reinterpret_cast<std::uintptr_t>(address), 0);
    }

    Launch* launch = nullptr;
    BlockState* block = nullptr;
    backend::Context* context = nullptr;
    Range stack;
    void const* frame = nullptr;
    std::uint32_t index = 0;
    std::uint32_t copies = 0;
    State state = State::running;
    SiteId site = 0;          ///< where it is blocked
    std::uint32_t column = 0; ///< of that call, or of its next; 0 is unknown
    bool wrote = false;
    LaneMask group; ///< of its warp operation
    Knowledge known;
    std::array<std::uint64_t, 2> marks{}; ///< Shadow's
    std::unique_ptr<Fences> fences;
    Polls polls;
};

/// A block or cluster barrier.
struct Meeting {
    Thread* first = nullptr;
    std::uint32_t arrived = 0;
    Knowledge known;
};

struct WarpState {
    LaneMask ended, meeting, waiting;
};

struct SharedWord {
    Cell cell;
    std::uint8_t allocated, written; ///< masks of bytes
};

/// The last atomic read in a block, which the kernel may have meant to order something.
struct Signal {
    SiteId reader = 0, writer = 0;
    bool acquires = false;
    Clock released;
};

struct BlockState {
    std::uint32_t rank = 0;
    std::uint32_t time = 0;      ///< advances at each release and barrier
    std::uint32_t floor = 0;     ///< the time after its last barrier
    std::uint32_t published = 0; ///< no other block can know of this time or a later one
    std::vector<bool> endedByBarrier;
    std::uint64_t mark = 0; ///< Shadow's

    std::uintptr_t shared = 0;
    std::vector<SharedWord> sharedWords;
    SyncObjects syncObjects;
    Signal signal;
    std::map<std::uint64_t, Access> visits; ///< each other block's thread's last, until an ended thread knows of it
    std::uint32_t living = 0;

    std::vector<Thread> threads;
    std::array<WarpState, 32> warps;
    Thread* ended = nullptr; ///< any thread that has
    Meeting barrier, clusterBarrier;
};

/// The thread whose kernel code is running, if any, and its launch, which is also set between threads.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Thread* watched = nullptr;

[[gnu::tls_model("initial-exec")]] inline constinit thread_local Launch* running = nullptr;

/// Hides the runtime's own work from the kernel's hooks: it may call memcpy, or the program's copy of an inline
/// function.
class Unwatched {
public:
    Unwatched() : thread{*std::exchange(watched, nullptr)} {}
    Unwatched(Unwatched const&) = delete;
    Unwatched& operator=(Unwatched const&) = delete;
    ~Unwatched() { watched = &thread; }

    Thread& thread;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
