#pragma once

#include "check/program/buffer.hpp"

#include <functional>

// The host's threads as actors. check sees how a thread is ordered only if the program's own code has started it. The
// others belong to libraries such as OpenMP's, and count as ordered with all host threads, in the order in which they
// ran.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// What the checker keeps for a system thread.
struct HostThread {
    static void* operator new(std::size_t bytes) { return takeOwn(bytes); }
    static void operator delete(void* thread) { giveOwn(thread, sizeof(HostThread)); }

    std::optional<Actor> own;
    Actor* acting = nullptr; ///< the queue whose work it runs
    std::uint64_t versionSeen = 0, sharingSeen = 0;
    Shortcuts shortcuts{};
    std::array<std::shared_ptr<Buffer>, 4> recent;
    std::size_t lookUps = 0;
};

/// One for each system thread, in all copies of the runtime.
struct Presence {
    bool isHidden;
    HostThread* thread;
};

/// Hides the runtime's own work from the host's hooks: it may call the program's copy of an inline function.
class Hidden {
public:
    Hidden();
    Hidden(Hidden const&) = delete;
    Hidden& operator=(Hidden const&) = delete;
    ~Hidden() { presence_.isHidden = wasHidden_; }

    /// Whether the program made the call, and not the runtime.
    explicit operator bool() const { return !wasHidden_; }
    [[nodiscard]] HostThread& thread() const;
    /// Runs the user's function on a queue's thread.
    void show(std::function<void()> const& function) const;

private:
    Presence& presence_;
    bool wasHidden_;
};

/// The calling thread's actor, for one step of its own.
class OnHost {
public:
    explicit OnHost(Hidden const& hidden);
    OnHost(OnHost const&) = delete;
    OnHost& operator=(OnHost const&) = delete;
    ~OnHost();

    /// All that the thread has done, for another actor.
    [[nodiscard]] Times release() const;

    HostThread& thread;
    Actor& actor;

private:
    std::uint64_t epoch_;
};

/// Makes the thread's findings ready for a wait.
void concludeOnHost();

/// For a thread that is about to be started: it calls the result first.
std::function<void()> prepareThread();

/// The clock of a mutex, an atomic or a thread, which no other thread can use meanwhile.
class HeldClock {
    std::scoped_lock<std::mutex> lock_;

public:
    explicit HeldClock(void const* object);

    Times& times;
};

// hostAccess.cpp
void hostAccess(void const* address, std::size_t bytes, Site site);
/// The buffer in which the access is to be followed, if any. It reports all but races.
Buffer* admitOnHost(Hidden const& hidden, void const* address, std::size_t bytes, Site site, bool reads);

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
