#include "calls.hpp"

#include <cria/onAcc/atomic.hpp>
#include <cria/onAcc/sync.hpp>

#include <future>

namespace {

using namespace cria;

struct Add {
    CRIA_FN_ACC void operator()(onAcc::Acc const& acc, View<unsigned> terms, View<unsigned> sum) const {
        onAcc::sync(acc, scope::block);
        onAcc::atomicAdd(acc, sum.data(), terms[0]);
    }
};

onHost::Queue makeQueue() { return onHost::Queue{onHost::Device{}}; }

onHost::Buffer<unsigned> adopt(View<unsigned> memory, std::function<void()> const& onRelease) {
    return onHost::adopt(onHost::Device{}, memory, [onRelease](unsigned* /*data*/) { onRelease(); });
}

void add(onHost::Queue const& queue, View<unsigned> terms, View<unsigned> sum) {
    queue.enqueue(onHost::ThreadSpec{.threads = 4}, Add{}, terms, sum);
}

void waitFor(onHost::Queue const& queue) { queue.wait(); }

} // namespace

/// For a program that knows nothing of cria. Says whether this module's buffer outlives its work on the other's queue.
extern "C" [[gnu::visibility("default")]] int workWith(void (*getOthersCalls)(Calls*)) {
    if (onHost::deviceCount() == 0) return 77;
    Calls other{};
    getOthersCalls(&other);
    onHost::Queue const theirs = other.makeQueue();
    auto const memory = onHost::allocPinned<unsigned>(theirs.device(), 1);
    std::promise<void> gate;
    theirs.enqueueHost([opened = gate.get_future()] { opened.wait(); });
    int released = 0;
    adopt(memory, [&] { ++released; });
    int const early = released;
    gate.set_value();
    other.wait(theirs);
    return early == 0 && released == 1 ? 0 : 1;
}

extern "C" [[gnu::visibility("default")]] void getCalls(Calls* calls) { *calls = {makeQueue, adopt, add, waitFor}; }
