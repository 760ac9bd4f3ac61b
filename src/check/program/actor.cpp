#include "check/program/actor.hpp"

#include "check/report/settings.hpp"
#include "common/fail.hpp"
#include "common/process.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

struct Tracks {
    static constexpr char const* name = "tracks";
    struct Spare {
        std::uint32_t track;
        std::uint64_t lastUsed;
    };

    std::atomic<std::uint64_t> numbers{0}, sequences{0};
    std::mutex mutex;
    std::uint32_t count = 1;
    std::deque<Spare, Own<Spare>> spare;
};

struct Pending {
    static constexpr char const* name = "pending work";
    static constexpr bool renewedByFork = true;

    std::mutex mutex;
    std::condition_variable ended;
    std::set<std::uint64_t> sequences, hostFunctions;
};

struct HostOverwrites {
    static constexpr char const* name = "host's overwrites";
    static constexpr bool renewedByFork = true;

    std::mutex mutex;
    Overwrites overwrites;
};

} // namespace

bool raiseTo(Times& into, Times const& other) {
    if (into.size() < other.size()) into.resize(other.size());
    bool changed = false;
    for (std::size_t track = 0; track < other.size(); ++track) {
        changed = changed || into[track] < other[track];
        into[track] = std::max(into[track], other[track]);
    }
    return changed;
}

std::string Deed::text() const {
    constexpr std::array texts{"kernel ", "a memcpy", "a fill", "a host function"};
    return kind == Kind::host ? actor : texts[static_cast<std::size_t>(kind)] + name;
}

Party Deed::partyAt(Site site, bool isNow) const {
    Line const* line = site.returnAddress() == nullptr ? nullptr : &lineOf(site.returnAddress());
    // A line of an algorithm, or of a standard function that was not inlined, would tell the user nothing.
    if (isOnHost() && isNow && !line->isUsers)
        if (Line const& caller = CallStack::here().line(); caller.isUsers) line = &caller;
    if (kind == Kind::host) return {actor, site.text(), line};
    std::string const who = join(text(), " on ", actor);
    if (line == nullptr || (!line->isUsers && enqueued.line().isUsers)) return {who, site.text(), &enqueued.line()};
    return {join(who, ", enqueued at ", enqueued.line().text, ","), site.text(), line};
}

Actor::Actor() : times(1), epoch{freshNumber()} {}

Actor::Actor(Times creator) : times{std::move(creator)} {
    constexpr std::size_t mostSpare = 256;
    Tracks& tracks = processWide<Tracks>();
    std::scoped_lock const lock{tracks.mutex};
    auto const isOver = [&](Tracks::Spare spare) { return spare.lastUsed == 0 || knows(spare.track, spare.lastUsed); };
    if (auto const spare = std::ranges::find_if(tracks.spare, isOver); spare != tracks.spare.end()) {
        track = spare->track;
        tracks.spare.erase(spare);
    } else {
        track = tracks.count++;
    }
    if (tracks.spare.size() > mostSpare) tracks.spare.pop_front();
    times.resize(std::max<std::size_t>(times.size(), track + 1));
    lastUsed = times[track];
    epoch = freshNumber();
}

Actor::~Actor() {
    if (track == 0) return;
    Tracks& tracks = processWide<Tracks>();
    std::scoped_lock const lock{tracks.mutex};
    tracks.spare.push_back({track, lastUsed});
}

void Actor::learn(Times const& other) {
    if (raiseTo(times, other)) epoch = freshNumber();
}

void Actor::tick() {
    lastUsed = ++times[track];
    epoch = freshNumber();
}

void Actor::readFrom(Times const& cell, Ordering ordering) {
    if (ordering.acquires) learn(cell);
    else raiseTo(seen, cell);
}

// A kernel may release in every thread, and a time for each would cost more than it finds. So at device scope a
// release covers the whole launch.
void Actor::writeTo(Times& cell, Ordering ordering) {
    raiseTo(cell, ordering.releases ? times : fenced);
    if (ordering.releases && ordering.scope == systemLevel) tick();
}

void Actor::fence(Ordering ordering) {
    if (ordering.scope < deviceLevel) return;
    if (ordering.acquires) learn(seen);
    if (ordering.releases) writeTo(fenced, ordering);
}

void Actor::report(Finding finding) {
    if (finding.subject.empty() && deed->kind != Deed::Kind::host) finding.subject = "in " + deed->text();
    if (finding.subject.empty() && finding.kind != Kind::deviceMemoryOnHost) finding.subject = "on the host";
    findings.add(finding);
}

void Actor::withOverwrites(std::function<void(Overwrites&)> const& use) {
    if (deed->kind != Deed::Kind::host) return use(overwrites);
    std::scoped_lock const lock{processWide<HostOverwrites>().mutex};
    use(processWide<HostOverwrites>().overwrites);
}

void Actor::conclude(Faults* const* faults) {
    withOverwrites([this](Overwrites& held) { held.report(findings); });
    findings.post(faults);
    findings.forget();
    reported.clear();
    hasAwaited = false;
}

std::uint64_t freshNumber() { return ++processWide<Tracks>().numbers; }
void lockTracks(bool locked) { locked ? processWide<Tracks>().mutex.lock() : processWide<Tracks>().mutex.unlock(); }
std::uint64_t lastSequence() { return processWide<Tracks>().sequences; }

std::uint64_t beginPending() {
    Pending& pending = processWide<Pending>();
    std::scoped_lock const lock{pending.mutex};
    return *pending.sequences.insert(++processWide<Tracks>().sequences).first;
}

void endPending(std::uint64_t sequence) {
    Pending& pending = processWide<Pending>();
    std::scoped_lock const lock{pending.mutex};
    pending.sequences.erase(sequence);
    pending.ended.notify_all();
}

void noteHostFunction(std::uint64_t sequence, bool runs) {
    Pending& pending = processWide<Pending>();
    std::scoped_lock const lock{pending.mutex};
    if (runs) pending.hostFunctions.insert(sequence);
    else pending.hostFunctions.erase(sequence);
}

bool runsHostFunctionUpTo(std::uint64_t sequence) {
    Pending& pending = processWide<Pending>();
    std::scoped_lock const lock{pending.mutex};
    return !pending.hostFunctions.empty() && *pending.hostFunctions.begin() <= sequence;
}

void awaitEarlierWork(Actor& actor) {
    if (std::exchange(actor.hasAwaited, true)) return;
    std::uint64_t const own = actor.deed->kind == Deed::Kind::host ? lastSequence() + 1 : actor.deed->sequence;
    Pending& pending = processWide<Pending>();
    std::unique_lock lock{pending.mutex};
    pending.ended.wait_for(lock, Schedule::fromEnvironment().patience,
                           [&] { return pending.sequences.empty() || *pending.sequences.begin() >= own; });
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
