#include "check/launch.hpp"
#include "common/fail.hpp"

// Says what kind of race two accesses of a launch make, and what would order them.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

std::string adviceFor(Launch const& launch, Level distance) {
    if (launch.job.grid.isLoop)
        return "The calls of a loop must be independent. Write to a second buffer, use two loops, or make both "
               "accesses "
               "atomic.";
    switch (distance) {
    case warpLevel:
        return "Lanes of a warp are not ordered by running together. Put sync(acc, scope::warp) between the two, or "
               "make both atomic.";
    case blockLevel:
        return "Nothing orders the two. Put sync(acc, scope::block) between them, or make both atomic.";
    case clusterLevel:
        return "Nothing orders the two. Put sync(acc, scope::cluster) between them, or make both atomic.";
    default:
        return "Nothing orders the two blocks. Make both accesses atomic, order them with a release and an acquire at "
               "scope::device, or use two launches.";
    }
}

/// Knows the idioms of CUDA and HIP code that only happen to work.
std::string adviceFor(Thread const& thread, Access const& old, Access const& access) {
    Launch& launch = *thread.launch;
    auto const at = [&](unsigned site) { return launch.sites.lineOf(static_cast<SiteId>(site)).text; };
    auto const isVolatile = [&](Access const& one) { return launch.sites[static_cast<SiteId>(one.site)].isVolatile(); };
    std::string usual = adviceFor(launch, launch.distance(old, access));
    Signal const& signal = thread.block->signal;
    if (signal.reader != 0 && !signal.acquires && happensBefore(old, thread, signal.released))
        return join("The atomic at ", at(signal.reader),
                    " sees the release but does not acquire it. Give it order::acquire, or put a memFence after it.");
    if (old.atomic != access.atomic) {
        Access const& plain = old.atomic != 0 ? access : old;
        return join("Only one of the two is atomic. Change the access at ", at(plain.site), " to ",
                    plain.writes != 0 ? "atomicStore" : "atomicLoad", ", unless it should wait for the other. ", usual);
    }
    if (isVolatile(old) && isVolatile(access) && old.writes != access.writes) {
        Access const &write = old.writes != 0 ? old : access, &read = old.writes != 0 ? access : old;
        launch.volatileFlag = {static_cast<SiteId>(write.site), static_cast<SiteId>(read.site)};
        return join(usual, " volatile is not atomic: a flag needs atomicStore at ", at(write.site),
                    " and atomicLoad at ", at(read.site), ".");
    }
    if (launch.volatileFlag[0] != 0)
        return join(usual, " If the volatile flag is meant to order them, it needs atomicStore at ",
                    at(launch.volatileFlag[0]), " and atomicLoad at ", at(launch.volatileFlag[1]), ".");
    if (signal.reader != 0 && signal.writer != 0)
        return join(usual, " If atomics are meant to order them, the one at ", at(signal.writer),
                    " needs order::release and the one at ", at(signal.reader), " order::acquire.");
    return usual;
}

/// The last block of a ticket chain may reset the counter with a plain store. Its own update has seen all the others,
/// which PTX's model counts as ordering them, and which no cache can undo.
bool resetsTickets(Thread& thread, Access const& old, Access const& access) {
    if ((old.atomic & access.writes) == 0 || (access.atomic | access.copy) != 0) return false;
    auto const* const address = reinterpret_cast<void const*>(thread.launch->accessed);
    auto const& cells = syncObjectsAt(thread, address).cells;
    auto const cell = cells.find(address);
    if (cell == cells.end()) return false;
    Access const last = cell->second.lastUpdate;
    // An update that is a loop here starts with a load.
    bool const isUpdate =
        old.writes != 0 || thread.launch->sites.sameLine(static_cast<SiteId>(old.site), static_cast<SiteId>(last.site));
    return isUpdate && last.bytes != 0 && happensBefore(last, thread, thread.known.real);
}

Finding findingOf(Thread const& thread, Kind kind, Access const& old, Access const& access) {
    Launch& launch = *thread.launch;
    auto const byte = static_cast<unsigned>(std::countr_zero(unsigned{old.bytes} & access.bytes));
    return {kind, {launch.partyOf(old), launch.partyOf(access)}, {}, memoryAt(thread, launch.word + byte)};
}

Finding raceOf(Thread const& thread, Access const& old, Access const& access) {
    Launch& launch = *thread.launch;
    Level const distance = launch.distance(old, access);
    Finding finding = findingOf(thread, Kind::dataRace, old, access);
    SiteId const culprit = thread.known.culprit;
    if ((old.atomic & access.atomic) != 0) {
        finding.kind = Kind::scopeTooNarrow;
        finding.advice =
            join("Each atomic's scope must include the other thread. Use ", scopeName(distance), " for both.");
    } else if (culprit != 0 && happensBefore(old, thread, thread.known.ideal)) {
        finding.kind = Kind::scopeTooNarrow;
        finding.parties.push_back(
            {"between them, a thread", launch.sites[culprit].text(), &launch.sites.lineOf(culprit)});
        unsigned const needed = std::max<unsigned>(distance, launch.sites[culprit].scope() + 1);
        finding.advice = join(
            "A release and its acquire must each include the other thread. Use ",
            scopeName(needed == clusterLevel && launch.job.grid.clusterBlocks == 1 ? unsigned{deviceLevel} : needed),
            " for both.");
    } else if ((old.copy | access.copy) != 0) {
        finding.kind = Kind::copyNotComplete;
        finding.advice =
            "Neither side of a copy may be touched while it can be in flight. Start it after a barrier, and end it "
            "with waitCopies (and a barrier, for other threads) or with arriveOnCopies.";
    } else {
        finding.advice = adviceFor(thread, old, access);
    }
    return launch.own(finding);
}

} // namespace

void reportRace(Thread& thread, Access const& old, Access const& access) {
    if (resetsTickets(thread, old, access)) return;
    Launch& launch = *thread.launch;
    Overwrites& overwrites = launch.actor.overwrites;
    Overwrites::Key const key{0, std::uint64_t{old.site} << 16 | access.site};
    bool const bothStore = (old.writes & access.writes) != 0 && (old.atomic | access.atomic) == 0;
    if (launch.races.insert(key.second).second) {
        // Whether such a read came before the write was up to the schedule.
        for (Access read : {old, access}) {
            read.bytes = 0;
            if (read.writes == 0 || read.atomic != 0)
                launch.uninitialisedReads[static_cast<SiteId>(read.site)] = {read};
        }
        Finding const finding = raceOf(thread, old, access);
        if (bothStore && finding.kind == Kind::dataRace) overwrites.hold(key, finding);
        else launch.actor.report(finding);
    }
    if (bothStore && overwrites.holds(key)) overwrites.watch(key, launch.word, old.bytes & access.bytes);
}

void reportBrokenPromise(Thread& thread, Access const& old, Access const& access) {
    Launch& launch = *thread.launch;
    if (!launch.races.insert(std::uint64_t{old.site} << 16 | access.site).second) return;
    Finding finding = findingOf(thread, Kind::readOnlyWritten, old, access);
    finding.advice = "A GPU may make a read-only load at any time in the launch, whatever orders it. Read through a "
                     "plain View, or write to another buffer.";
    launch.actor.report(launch.own(finding));
}

void reportUninitialisedReads(Launch& launch) {
    for (auto const& [site, read] : std::exchange(launch.uninitialisedReads, {})) {
        if (read.access.bytes == 0) continue;
        Party const reader = launch.partyOf(read.access);
        launch.actor.report(launch.own(
            read.buffer ? uninitialisedRead(reader, *read.buffer, read.address)
                        : Finding{Kind::uninitialisedShared,
                                  {reader},
                                  "No thread of the block has written these bytes. Initialise them, then sync."}));
    }
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
