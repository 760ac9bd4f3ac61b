#include "compare.hpp"

// The baseline is cria itself with few queues or graphs. The many exist only while their side runs.
namespace bench {
namespace {

constexpr int turns = 4000;

/// Allocates `bytes`, fills the first 64 KiB and frees, on the first `used` of `count` queues in turn, after each has
/// had some work, and perhaps has handed its stream out.
Timed churn(onHost::Device device, std::size_t count, std::size_t used, std::size_t bytes, bool handedOut) {
    return [=] {
        std::vector<Queue> queues;
        while (queues.size() < count) onHost::fill(queues.emplace_back(device), onHost::allocPinned<int>(device, 1), 0);
        if (handedOut)
            for (Queue const& queue : queues) static_cast<void>(queue.nativeHandle());
        return onHostClock(queues[0], [&] {
            for (std::size_t turn = 0; turn < turns; ++turn) {
                Queue const& queue = queues[turn % used];
                onHost::fill(queue, onHost::alloc<char>(queue, bytes).subView(0, 1 << 16), 0);
            }
            for (std::size_t i = 0; i < used; ++i) queues[i].wait();
        })();
    };
}

Timed idleWaits(onHost::Device device, std::size_t count) {
    return [=] {
        Queue const queue{device};
        auto const cell = onHost::alloc<int>(queue, 1);
        std::vector<onHost::Graph> graphs;
        while (graphs.size() < count)
            queue.enqueue(graphs.emplace_back(device, [&](Queue const& recorder) { onHost::fill(recorder, cell, 0); }));
        return onHostClock(queue, [&] {
            for (int turn = 0; turn < turns; ++turn) queue.wait();
        })();
    };
}

Cases const lifetimeCases{[] {
    auto const add = [](std::string const& name, std::size_t used, std::size_t bytes, int rounds,
                        bool handedOut = false) {
        compare("lifetime/200 queues, " + name, 0.5, [=](Queue const& queue) -> Contest {
            return {1e-6 * turns,
                    "million buffers/s",
                    churn(queue.device(), 200, used, bytes, handedOut),
                    {{"one queue", churn(queue.device(), 1, 1, bytes, handedOut)}},
                    rounds};
        });
    };
    add("1 in use", 1, 1 << 16, 15);
    add("200 in use", 200, 1 << 16, 15);
    add("200 in use, 32 MiB", 200, 32 << 20, 3);
    add("200 in use, handed out", 200, 1 << 16, 7, true);
    compare("lifetime/an idle wait with 3000 graphs", 0.5, [](Queue const& queue) -> Contest {
        return {1e-6 * turns,
                "million waits/s",
                idleWaits(queue.device(), 3000),
                {{"30 graphs", idleWaits(queue.device(), 30)}},
                7};
    });
}};

} // namespace
} // namespace bench
