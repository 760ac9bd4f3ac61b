#include "check/launch.hpp"
#include "common/fail.hpp"

#include <cstring>

// Split barriers, and the asynchronous copies that they can wait for. A copy happens at once, but as the access of
// an actor of its own, which nothing is ordered after until a wait or a barrier completes it.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

/// A Barrier's two words. They outlast a launch, which its clocks need not.
struct Counts {
    std::uint32_t missing : 31;
    std::uint32_t parity : 1;
    std::uint32_t expected;
};

Counts load(std::uint32_t const* words) {
    Counts counts;
    std::memcpy(&counts, words, sizeof counts);
    return counts;
}

void store(std::uint32_t* words, std::uint32_t missing, unsigned parity, std::uint32_t expected) {
    Counts const counts{missing & 0x7fff'ffffU, parity & 1U, expected};
    std::memcpy(words, &counts, sizeof counts);
}

void requireOwn(Thread& thread, void const* address, SiteId site, Kind kind, char const* advice) {
    BlockState const* const owner = ownerOf(thread, reinterpret_cast<std::uintptr_t>(address));
    if (owner != nullptr && owner != thread.block)
        thread.launch->stop({kind, {thread.launch->partyOf(thread, site)}, advice});
}

SiteId use(Thread& thread, std::uint32_t* words, std::uint8_t scope, void const* returnAddress) {
    SiteId const site = thread.launch->sites.idOf(returnAddress, Action::splitBarrier, scope);
    refuseInLoop(thread, site, Kind::divergentBarrier);
    if (scope == blockLevel)
        requireOwn(thread, words, site, Kind::scopeTooNarrow, "Another block's Barrier needs scope::Cluster.");
    touch(thread, words, sizeof *words, site, true);
    return site;
}

void completeCopies(Thread& thread, Knowledge& known) {
    raise(*thread.launch, known, thread.launch->threadKey(thread.block->rank, thread.index, true), thread.copies);
}

/// No finding, since programs from before `invalidate` have to go on.
void warnOfSecondInit(Thread& thread, SiteId site) {
    Sites& sites = thread.launch->sites;
    if (!isFirstWarningOf(sites[site].returnAddress())) return;
    printFailure(
        Error{join("cria: warning: a Barrier that has been used gets a second init at ", sites.lineOf(site).text,
                   ", which is undefined on NVIDIA; call invalidate first, or a Pipeline's stop")});
}

} // namespace

void initBarrier(std::uint32_t* words, std::uint8_t scope, unsigned threads) {
    Unwatched const self;
    Thread& thread = self.thread;
    SiteId const site = thread.launch->sites.idOf(__builtin_return_address(0), Action::write);
    touch(thread, words, sizeof(Counts), site, false);
    store(words, threads, 0, threads);
    if (syncObjectsAt(thread, words).barriers.erase(words) != 0 && scope < deviceLevel) warnOfSecondInit(thread, site);
    thread.wrote = true;
}

void invalidateBarrier(std::uint32_t* words) {
    Unwatched const self;
    Thread& thread = self.thread;
    touch(thread, words, sizeof(Counts), thread.launch->sites.idOf(__builtin_return_address(0), Action::write), false);
    syncObjectsAt(thread, words).barriers.erase(words);
}

unsigned arrive(std::uint32_t* words, std::uint8_t scope, Arrival arrival) {
    Unwatched const self;
    Thread& thread = self.thread;
    Launch& launch = *thread.launch;
    use(thread, words, scope, __builtin_return_address(0));
    SplitPhases& phases = syncObjectsAt(thread, words).barriers[words];
    Counts const counts = load(words);
    if (arrival == Arrival::plain || arrival == Arrival::drop)
        learn(launch, phases.gathering, releaseNow(thread, launch.levelOf(scope)));
    else completeCopies(thread, phases.gathering);
    if (arrival == Arrival::tieCopies) return counts.parity;

    thread.wrote = true;
    std::uint32_t const expected = counts.expected - (arrival == Arrival::drop ? 1 : 0);
    if (counts.missing == 1) {
        store(words, expected, counts.parity ^ 1U, expected);
        phases.complete = phases.gathering;
        launch.progress.staleTurns = 0;
    } else {
        store(words, counts.missing - 1U, counts.parity, expected);
    }
    endTurnByChance(thread);
    return counts.parity;
}

void waitParity(std::uint32_t* words, std::uint8_t scope, unsigned parity) {
    Unwatched const self;
    Thread& thread = self.thread;
    SiteId const site = use(thread, words, scope, __builtin_return_address(0));
    while (load(words).parity == parity) idle(thread, {words, parity, site});
    learn(*thread.launch, thread.known, syncObjectsAt(thread, words).barriers[words].complete);
}

void startCopy(void* to, void const* from, std::size_t bytes) {
    Unwatched const self;
    Thread& thread = self.thread;
    Sites& sites = thread.launch->sites;
    SiteId const read = sites.idOf(__builtin_return_address(0), Action::copyRead);
    if (isShared(thread, reinterpret_cast<std::uintptr_t>(from)))
        thread.launch->stop({Kind::outOfBounds,
                             {thread.launch->partyOf(thread, read)},
                             "An asynchronous copy reads only global memory."});
    touch(thread, from, bytes, read, true);
    SiteId const write = sites.idOf(__builtin_return_address(0), Action::copyWrite);
    requireOwn(thread, to, write, Kind::outOfBounds,
               "An asynchronous copy reaches only the block's own shared memory.");
    touch(thread, to, bytes, write, false);
    std::memmove(to, from, bytes);
    thread.wrote = true;
    if (++thread.copies >> Access::timeBits != 0)
        fail("check follows fewer than 2^", Access::timeBits, " copied words in one thread");
}

void waitCopies() {
    Unwatched const self;
    completeCopies(self.thread, self.thread.known);
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
