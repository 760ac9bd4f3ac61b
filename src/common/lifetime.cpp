#include "common/lifetime.hpp"

#include "common/fail.hpp"
#include "common/pool.hpp"
#include "common/remains.hpp"

#include <algorithm>
#include <cstdlib>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {
namespace {

/// What has lost its last owner in a host function.
struct Orphans {
    static constexpr char const* name = "orphans";
    static constexpr bool renewedByFork = true;

    void add(Counted* object) {
        std::scoped_lock const lock{mutex};
        objects.push_back(object);
        any = true;
    }

    std::vector<Counted*> takeAll() {
        std::scoped_lock const lock{mutex};
        any = false;
        return std::exchange(objects, {});
    }

    std::mutex mutex;
    std::vector<Counted*> objects;
    std::atomic<bool> any{false};
};

void destroyIdleOrphans() {
    Orphans& orphans = processWide<Orphans>();
    if (!orphans.any) return;
    for (Counted* const object : orphans.takeAll()) {
        bool idle = true;
        cleanUp([&] { idle = object->isIdle(); });
        if (idle) delete object;
        else orphans.add(object);
    }
}

void finishOrphans() {
    if (thisThread().inHostFunction) return;
    for (auto const& timeline : Timelines::instance().all())
        if (timeline->drainAtExit) cleanUp([&] { timeline->drain(); });
    for (Orphans& orphans = processWide<Orphans>(); orphans.any;)
        for (Counted* const object : orphans.takeAll()) delete object;
}

} // namespace

Counted::Counted() : forkDepth_{forkDepth()} {}

void Counted::retain(Counted* object) noexcept {
    if (object != nullptr) std::atomic_ref{object->owners_}.fetch_add(1, std::memory_order_relaxed);
}

bool Counted::tryToRetain(Counted& object) noexcept {
    std::atomic_ref const owners{object.owners_};
    std::size_t seen = owners.load(std::memory_order_relaxed);
    while (seen != 0 && !owners.compare_exchange_weak(seen, seen + 1, std::memory_order_relaxed)) {}
    return seen != 0;
}

void Counted::release(Counted* object) noexcept {
    if (object == nullptr || std::atomic_ref{object->owners_}.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    if (object->forkDepth_ != forkDepth()) return; // its threads and its device stayed with the parent
    if (thisThread().inHostFunction) {
        processWide<Orphans>().add(object);
        finishOrphansAtExit();
    } else {
        delete object;
    }
}

void Counted::requireUsable(char const* call) const {
    refuseInHostFunction(call);
    requireThisProcess(call);
}

void Counted::requireThisProcess(char const* call) const {
    if (forkDepth_ != forkDepth())
        fail(call, ": a queue, event or graph that was made before a fork serves only the parent");
}

void runHostFunction(std::shared_ptr<HostTask> task, Span& span, bool wanted) noexcept {
    thisThread().inHostFunction = true;
    try {
        if (wanted) task->run();
    } catch (...) {
        span.post(std::current_exception());
    }
    task.reset();
    thisThread().inHostFunction = false;
}

void refuseInHostFunction(char const* call) {
    if (thisThread().inHostFunction) fail(call, ": a function given to enqueueHost must not enqueue or wait");
}

void tidyUp() {
    destroyIdleOrphans();
    retireBatchIfFull();
    Timelines& timelines = Timelines::instance();
    timelines.pollNextHolder();
    // The driver would wait for any work that there is.
    if (hasSurplus() && std::ranges::all_of(timelines.usedSince(0), &Timeline::isIdle)) releaseSurplus();
}

void finishOrphansAtExit() { [[maybe_unused]] static int const registered = std::atexit(finishOrphans); }

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
