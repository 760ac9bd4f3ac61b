#include "programs.hpp"

#include <atomic>
#include <future>
#include <mutex>
#include <thread>

namespace bugs {

using namespace std::chrono_literals;

void holdUpOne(Queues const& queues) {
    char const* const seed = std::getenv("CRIA_SEED");
    int const choice = seed == nullptr ? 0 : *seed % 3;
    if (choice != 0) (choice == 1 ? queues.first : queues.second).enqueueHost([] { std::this_thread::sleep_for(5ms); });
}

PROGRAM(MissingEvent, "data race") {
    forEach(first, n, Set{with.a, 1}); // <
    if (fixed) second.waitFor(first.record());
    forEach(second, n, Twice{with.b, with.a}); // <
}

CRIA_CONSTANT(stepSize, 1);

PROGRAM(ConstantSetOnAnotherQueue, "data race") {
    onHost::setValue(first, stepSize, 2); // <
    if (fixed) second.waitFor(first.record());
    forEach(second, n,
            [out = with.a.view()] CRIA_FN_ACC(Acc const& acc, int i) { out[i] = valueOf(acc, stepSize); }); // <
}

CRIA_GLOBAL(visits, 0);

BUG(GlobalCountedPlainly, "data race", .blocks = 2) {
    if (fixed) atomicAdd(acc, &valueOf(acc, visits), 1);
    else ++valueOf(acc, visits); // <
}

PROGRAM(MissingEventOnANewBuffer, "data race") {
    auto const fresh = onHost::alloc<int>(first, n);
    first.wait();
    first.enqueueHost([] { std::this_thread::sleep_for(2ms); });
    forEach(first, n, Set{fresh, 1}); // <
    if (fixed) second.waitFor(first.record());
    forEach(second, n, Twice{with.b, fresh}); // <
}

PROGRAM(EventRecordedTooEarly, "data race") {
    auto const early = first.record();
    forEach(first, n, Set{with.a, 1}); // <
    second.waitFor(fixed ? first.record() : early);
    forEach(second, n, Twice{with.b, with.a}); // <
}

PROGRAM(WrongQueueWaits, "data race") {
    forEach(first, n, Set{with.a, 1}); // <
    (fixed ? second : first).waitFor((fixed ? first : second).record());
    forEach(second, n, Twice{with.b, with.a}); // <
}

PROGRAM(InputReusedTooSoon, "data race") {
    forEach(first, n, Twice{with.b, with.a}); // <
    if (fixed) second.waitFor(first.record());
    forEach(second, n, Set{with.a, 1}); // <
}

PROGRAM(HalvesOverlap, "data race") {
    forEach(first, fixed ? n / 2 : n / 2 + 1, Set{with.a, 1}); // <
    forEach(second, IndexBox{n / 2, n}, Set{with.a, 2});       // <
}

PROGRAM(DownloadOnAnotherQueue, "data race") {
    forEach(first, n, Set{with.a, 1});                        // <
    use(onHost::download(fixed ? first : second, with.a)[0]); // <
}

PROGRAM(CopyOnAnotherQueue, "data race") {
    onHost::memcpy(second, with.a, with.pinned); // <
    if (fixed) first.waitFor(second.record());
    forEach(first, n, Twice{with.b, with.a}); // <
}

PROGRAM(CounterClearedOnAnotherQueue, "data race") {
    onHost::fill(second, with.a, 0); // <
    if (fixed) second.wait();
    forEach(first, n, Count{with.a}); // <
    forEach(second, n, Count{with.a});
}

PROGRAM(ReduceOnAnotherQueue, "data race") {
    forEach(first, n, Set{with.a, 1});                    // <
    use(algo::reduce(fixed ? first : second, with.a, 0)); // <
}

PROGRAM(DroppedBufferIsNoWait, "data race") {
    forEach(first, n, Set{with.a, 1}); // <
    onHost::fill(first, onHost::alloc<int>(first, n), 0);
    std::this_thread::sleep_for(10ms);
    onHost::trimPool(first.device());
    if (fixed) first.wait();
    forEach(second, n, Twice{with.b, with.a}); // <
}

PROGRAM(BothQueuesClear, "data race (same value)") {
    onHost::fill(first, with.a, 0);                 // <
    if (!fixed) forEach(second, n, Set{with.a, 0}); // <
}

PROGRAM(HostReadsTooEarly, "data race") {
    forEach(first, n, Set{with.managed, 1}); // <
    if (fixed) first.wait();
    use(with.managed[7]); // <
}

PROGRAM(HostReadsANewCopyTooEarly, "data race") {
    auto const result = onHost::allocPinned<int>(first.device(), n);
    onHost::memcpy(first, result, with.a); // <
    if (fixed) first.wait();
    use(result[0]); // <
}

PROGRAM(StagingRefilledTooSoon, "data race") {
    for (int round = 1; round <= 2; ++round) {
        with.pinned[0] = round;                     // <
        onHost::memcpy(first, with.a, with.pinned); // <
        if (fixed) first.record().wait();
    }
}

PROGRAM(HostWaitsForAnEarlierEvent, "data race") {
    forEach(first, n, Set{with.a, 1});
    auto const computed = first.record();
    onHost::memcpy(first, with.pinned, with.a); // <
    (fixed ? first.record() : computed).wait();
    use(with.pinned[0]); // <
}

PROGRAM(SleepInsteadOfWait, "data race") {
    forEach(first, n, Set{with.pinned, 1}); // <
    auto const done = first.record();
    do std::this_thread::sleep_for(10ms);
    while (fixed && !done.isComplete());
    use(with.pinned[0]); // <
}

PROGRAM(HostFunctionOnAnotherQueue, "data race") {
    onHost::memcpy(first, with.pinned, with.a);                                       // <
    (fixed ? first : second).enqueueHost([result = with.pinned] { use(result[0]); }); // <
}

PROGRAM(HostDoesNotAwaitItsFunction, "data race") {
    std::promise<void> written;
    auto const future = written.get_future();
    first.enqueueHost([cells = with.pinned, done = std::move(written)]() mutable {
        cells[0] = 1; // <
        done.set_value();
    });
    if (fixed) future.wait();
    use(with.pinned[0]); // <
}

PROGRAM(BranchNotJoined, "data race") {
    first.enqueue(onHost::Graph{first.device(), [&](Queue const& trunk) {
                                    Queue const side = trunk.branch();
                                    forEach(side, n, Set{with.a, 1}); // <
                                    if (fixed) trunk.waitFor(side.record());
                                    forEach(trunk, n, Twice{with.b, with.a}); // <
                                }});
}

PROGRAM(QueueBesideAReplay, "data race") {
    onHost::Graph const graph{first.device(), [&](Queue const& trunk) {
                                  forEach(trunk.branch(), n, Twice{with.b, with.a}); // <
                              }};
    first.enqueue(graph);
    second.enqueue(graph);
    if (fixed) first.waitFor(second.record());
    forEach(first, n, Set{with.a, 1}); // <
}

/// Runs `work` in a thread, and keeps what it throws for the join.
template <class Work>
std::future<void> aside(Work work) {
    return std::async(std::launch::async, work);
}

PROGRAM(TwoThreadsTwoQueues, "data race") {
    auto other = aside([&] {
        forEach(first, n, Set{with.a, 1}); // <
        first.wait();
    });
    std::this_thread::sleep_for(10ms);
    if (fixed) other.wait();
    forEach(second, n, Twice{with.b, with.a}); // <
    other.get();
}

PROGRAM(OnlyAnotherThreadHasWaited, "data race") {
    std::mutex mutex;
    bool arrived = false;
    forEach(first, n, Set{with.pinned, 1}); // <
    auto other = aside([&] {
        first.wait();
        std::scoped_lock const lock{mutex};
        arrived = true;
    });
    for (bool go = false; !go; go = !fixed || (std::scoped_lock{mutex}, arrived)) std::this_thread::sleep_for(10ms);
    use(with.pinned[0]); // <
    other.get();
}

PROGRAM(RelaxedFlagForTheHost, "data race") {
    forEach(first, 1, [fixed, cells = with.pinned.view()] CRIA_FN_ACC(Acc const& acc, int /*i*/) {
        cells[1] = 1; // <
        if (fixed) memFence(acc, scope::system);
        atomicStore(acc, &cells[0], 1, scope::system);
    });
    while (std::atomic_ref{with.pinned[0]}.load() == 0) std::this_thread::yield();
    use(with.pinned[1]); // <
}

PROGRAM(DeviceScopeBesideTheHost, "scope too narrow") {
    forEach(first, n, [fixed, total = with.pinned.data()] CRIA_FN_ACC(Acc const& acc, int /*i*/) {
        if (fixed) atomicAdd(acc, total, 1, scope::system);
        else atomicAdd(acc, total, 1); // <
    });
    std::atomic_ref{with.pinned[0]}.fetch_add(1); // <
}

} // namespace bugs
