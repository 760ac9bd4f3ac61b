#include "cpu/stream.hpp"

#include "common/fail.hpp"
#include "cpu/kernelCalls.hpp"
#include "cpu/taskThread.hpp"

#include <chrono>
#include <cstring>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {
namespace cpu {
namespace {

using Step = TaskThread::Task;

std::shared_ptr<void> copyOf(Arguments arguments) {
    std::align_val_t const alignment{arguments.alignment};
    std::shared_ptr<void> copy{::operator new(arguments.sizes[0], alignment),
                               [alignment](void* data) { ::operator delete(data, alignment); }};
    std::memcpy(copy.get(), arguments.pointers[0], arguments.sizes[0]);
    return copy;
}

/// Turns work into steps, which a live stream runs and a tape keeps.
class StepStream : public Stream {
public:
    void launch(Launch const& launch) override { push(stepOf(launch)); }
    void copy(CopyPlan const& plan) override {
        push([plan] {
            spreadMemory(plan.bytes(), [&](std::size_t rank, std::size_t cores) { plan.runOnHost(rank, cores); });
        });
    }
    void setBytes(void* to, unsigned char value, std::size_t bytes) override {
        push([=] {
            spreadMemory(bytes, [&](std::size_t rank, std::size_t cores) {
                std::memset(static_cast<char*>(to) + bytes * rank / cores, value,
                            bytes * (rank + 1) / cores - bytes * rank / cores);
            });
        });
    }
    void callOnHost(HostFunction function) override {
        push([function = std::move(function)] { function(true); });
    }

    virtual void push(Step step) = 0;
};

struct HostMarker final : Marker {
    using Clock = std::chrono::steady_clock;

    bool isComplete() override { return progress->hasReached(count); }
    void wait() override { progress->waitFor(count); }
    double secondsSince(Marker& start) override {
        return std::chrono::duration<double>{time - static_cast<HostMarker&>(start).time}.count();
    }

    std::shared_ptr<Progress> progress;
    std::uint64_t count = 0;
    Clock::time_point time;
};

class HostStream final : public StepStream {
public:
    std::shared_ptr<Marker> mark(bool timed) override {
        auto marker = std::make_shared<HostMarker>();
        if (timed) push([marker] { marker->time = HostMarker::Clock::now(); });
        marker->progress = thread_.progress();
        marker->count = thread_.pushes();
        return marker;
    }
    void waitFor(std::shared_ptr<Marker> const& marker) override {
        push([marker] { marker->wait(); });
    }
    // A kernel that calls exit gets here.
    void wait() override {
        if (!thread_.isCaller()) thread_.progress()->waitFor(thread_.pushes());
    }
    bool isIdle() override { return thread_.progress()->hasReached(thread_.pushes()); }
    void push(Step step) override { thread_.push(std::move(step)); }

private:
    TaskThread thread_;
};

/// One list serves all branches: the order in which they were recorded is one that their events allow.
class HostTape final : public Tape, StepStream {
public:
    Stream& addStream() override { return *this; }
    [[nodiscard]] Faults* const* faults() const override { return &faults_; }
    void finish() override {}
    void replayOn(Stream& stream, Faults* const* faults) override {
        static_cast<HostStream&>(stream).push([this, faults] {
            faults_ = *faults;
            for (Step const& step : steps_) step();
        });
    }

private:
    std::shared_ptr<Marker> mark(bool /*timed*/) override { return {}; }
    void waitFor(std::shared_ptr<Marker> const& /*marker*/) override {}
    void push(Step step) override { steps_.push_back(std::move(step)); }

    std::vector<Step> steps_;
    Faults* faults_ = nullptr;
};

} // namespace

Step stepOf(Launch const& launch) {
    return [grid = launch.grid, &kernel = launch.kernel, cooperative = launch.shape.cooperative,
            body = copyOf(launch.arguments), label = textOf(launch.shape.label)] {
        std::vector<std::uint32_t> barrier(cooperative ? gridBarrierWords : 0);
        Job job{grid, kernel, label, body.get(), propertiesOf(0).warpSize};
        if (cooperative) job.grid.barrier = barrier.data();
        kernel.calls->runBlocks(job);
    };
}

std::shared_ptr<Stream> createHostStream() { return std::make_shared<HostStream>(); }
std::unique_ptr<Tape> createHostTape() { return std::make_unique<HostTape>(); }

} // namespace cpu

std::shared_ptr<Stream> adoptStream(int device, void* native) {
    if (native != nullptr) fail("Queue::adopt: the CPU has no native streams, so the handle must be null");
    return createStream(device, Priority::normal);
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
