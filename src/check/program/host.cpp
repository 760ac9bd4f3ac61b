#include "check/program/host.hpp"

#include "check/program/buffers.hpp"
#include "common/process.hpp"

#include <pthread.h>
#include <unistd.h>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

Presence& presenceInThisCopy() {
    static constinit thread_local Presence presence{};
    return presence;
}

void endThread(void* thread);

struct Hosts {
    static constexpr char const* name = "hosts";

    Hosts() { pthread_key_create(&ending, endThread); }

    Presence& (*presence)() = presenceInThisCopy;
    pthread_key_t ending{};
    std::atomic<bool> guardsFork{false};
    std::atomic<unsigned> named{1};

    std::mutex mutex;
    Times all{1};    ///< what any host thread knows, and so a library's thread may
    Times shared{0}; ///< what a library's thread knows, and so any may
    std::uint64_t sharings = 0;
    std::atomic<std::uint64_t> version{1};

    std::mutex objectsMutex;
    std::unordered_map<std::uintptr_t, Times, std::hash<std::uintptr_t>, std::equal_to<>,
                       Own<std::pair<std::uintptr_t const, Times>>>
        objects;
};

constinit Hosts* started = nullptr;

Hosts& hosts() { return started != nullptr ? *started : processWide<Hosts>(); }

void lockAll(bool locked) {
    Hidden const hidden;
    lockBuffers(locked);
    for (std::mutex* const mutex : {&hosts().objectsMutex, &hosts().mutex}) locked ? mutex->lock() : mutex->unlock();
    lockTracks(locked);
    lockOwnHeap(locked);
}

[[gnu::constructor(101)]] void start() {
    started = &processWide<Hosts>();
    if (!started->guardsFork.exchange(true))
        pthread_atfork([] { lockAll(true); }, [] { lockAll(false); }, [] { lockAll(false); });
    freshNumber(); // so that no hook is the first to need it
    quietPages = &sharedQuietPages();
}

Actor& becomeActor(HostThread& thread, Times const* creator) {
    bool const isMain = gettid() == getpid();
    Actor& actor = creator != nullptr ? thread.own.emplace(*creator)
                   : isMain           ? thread.own.emplace(Times{})
                                      : thread.own.emplace();
    // The last two are short enough to need no allocation.
    std::string const name = creator != nullptr ? join("host thread ", ++hosts().named)
                             : isMain           ? "the host"
                                                : "a host thread";
    actor.deed = std::allocate_shared<Deed>(Own<Deed>{}, Deed{.kind = Deed::Kind::host, .actor = name});
    actor.shortcuts = &thread.shortcuts;
    if (actor.track != 0) actor.tick();
    return actor;
}

Actor& actorOf(HostThread& thread) {
    if (thread.acting != nullptr) return *thread.acting;
    return thread.own ? *thread.own : becomeActor(thread, nullptr);
}

/// The hosts are locked.
void catchUp(HostThread& thread, Actor& actor) {
    Hosts& host = hosts();
    if (actor.track == 0) {
        actor.learn(host.all);
        if (raiseTo(host.shared, actor.times)) {
            ++host.sharings;
            ++host.version;
        }
    } else if (std::exchange(thread.sharingSeen, host.sharings) != host.sharings) {
        actor.learn(host.shared);
    }
    thread.versionSeen = host.version;
}

/// The hosts are locked.
void publish(HostThread& thread, Actor& actor) {
    raiseTo(hosts().all, actor.times);
    ++hosts().all[0];
    ++hosts().version;
    catchUp(thread, actor);
}

Times& clockOf(void const* object) {
    // Nothing says when an object dies, so beyond this many they share clocks, which can only hide races.
    constexpr std::size_t mostObjects = 100'000, sharedClocks = 8191;
    auto& objects = hosts().objects;
    auto const address = reinterpret_cast<std::uintptr_t>(object);
    return objects[objects.size() < mostObjects || objects.contains(address) ? address : address % sharedClocks];
}

void endThread(void* ended) {
    Hidden const hidden;
    auto* const thread = static_cast<HostThread*>(ended);
    if (thread->own) {
        OnHost const self{hidden};
        self.actor.conclude(nullptr);
        raiseTo(HeldClock{reinterpret_cast<void const*>(pthread_self())}.times, self.actor.times);
    }
    hosts().presence().thread = nullptr;
    delete thread;
}

} // namespace

constinit QuietPages* quietPages = nullptr;

Hidden::Hidden() : presence_{hosts().presence()}, wasHidden_{std::exchange(presence_.isHidden, true)} {}

HostThread& Hidden::thread() const {
    if (presence_.thread == nullptr) pthread_setspecific(hosts().ending, presence_.thread = new HostThread);
    return *presence_.thread;
}

// The function may use a library's threads, but earlier ones are nothing to its queue.
void Hidden::show(std::function<void()> const& function) const {
    HostThread& own = thread();
    {
        std::scoped_lock const lock{hosts().mutex};
        own.sharingSeen = hosts().sharings;
        publish(own, *own.acting);
    }
    presence_.isHidden = false;
    function();
    presence_.isHidden = true;
    std::scoped_lock const lock{hosts().mutex};
    catchUp(own, *own.acting);
}

OnHost::OnHost(Hidden const& hidden) : thread{hidden.thread()}, actor{actorOf(thread)} {
    if (thread.versionSeen != hosts().version) {
        std::scoped_lock const lock{hosts().mutex};
        if (thread.versionSeen == 0) publish(thread, actor);
        else catchUp(thread, actor);
    }
    epoch_ = actor.epoch;
    actor.overwrites.compare();
}

OnHost::~OnHost() {
    if (thread.acting == nullptr) actor.findings.post(nullptr);
    if (actor.epoch == epoch_) return;
    std::scoped_lock const lock{hosts().mutex};
    publish(thread, actor);
}

Times OnHost::release() const {
    Times times = actor.times;
    actor.tick();
    return times;
}

void concludeOnHost() {
    Hidden const hidden;
    if (hidden.thread().acting == nullptr) OnHost{hidden}.actor.conclude(nullptr);
}

std::function<void()> prepareThread() {
    Hidden const hidden;
    if (!hidden) return [] { hosts().presence().isHidden = true; };
    return [creator = OnHost{hidden}.release()] {
        Hidden const inChild;
        becomeActor(inChild.thread(), &creator);
        OnHost const published{inChild};
    };
}

HeldClock::HeldClock(void const* object) : lock_{hosts().objectsMutex}, times{clockOf(object)} {}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
