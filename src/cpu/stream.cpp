#include "common/copyPlan.hpp"
#include "common/fail.hpp"
#include "common/launchRules.hpp"
#include "common/lifetime.hpp"
#include "cpu/job.hpp"
#include "cpu/memory.hpp"
#include "cpu/taskThread.hpp"

#include <chrono>
#include <cstring>
#include <future>

namespace cria::detail {
namespace cpu {
namespace {

/// A queue's failures. Its events keep it alive.
struct Outcome {
    Fault fault = Fault::none;
    Mailbox mailbox{&fault};
};

struct HostMarker final : Marker {
    using Clock = std::chrono::steady_clock;

    HostMarker(std::shared_ptr<Outcome> queue, std::future<Clock::time_point> time)
        : outcome{std::move(queue)}, reached{std::move(time)} {}

    void wait() override {
        refuseInHostTask("wait");
        reached.wait();
        destroyDeferred();
        outcome->mailbox.deliver();
    }

    bool isComplete() override { return reached.wait_for(Clock::duration::zero()) == std::future_status::ready; }

    double secondsSince(Marker& start) override {
        return std::chrono::duration<double>{reached.get() - static_cast<HostMarker&>(start).reached.get()}.count();
    }

    std::shared_ptr<Outcome> outcome;
    std::shared_future<Clock::time_point> reached;
};

LaunchRules rulesFor(char const* call, KernelInfo const& kernel) {
    auto const& device = propertiesOf(0);
    return {call, device, kernel, {device.maxThreadsPerBlock, 0, device.maxClusterBlocks}};
}

/// Every thread of a cooperative launch needs a stack at once.
std::size_t residentLimit(Shape const& shape) {
    std::size_t const blocks = std::min<std::size_t>(16384 / shape.threads.product(), 256);
    return blocks - blocks % shape.clusterBlocks;
}

std::shared_ptr<void> copyOf(Arguments arguments) {
    std::align_val_t const alignment{arguments.alignment};
    std::shared_ptr<void> copy{::operator new(arguments.bytes, alignment),
                               [alignment](void* data) { ::operator delete(data, alignment); }};
    std::memcpy(copy.get(), arguments.pointers[0], arguments.bytes);
    return copy;
}

class HostStream final : public Stream {
public:
    HostStream() { LiveStreams<TaskThread>::instance().add(&thread_); }

    ~HostStream() override {
        thread_.drain();
        LiveStreams<TaskThread>::instance().remove(&thread_);
        outcome_->mailbox.deliverLast();
        destroyDeferred();
    }

    void launch(KernelInfo& kernel, Shape const& asked, Arguments arguments) override {
        auto const& device = propertiesOf(0);
        Shape const shape = asked.cover ? coverShape(asked.blocks, kernel) : asked;
        LaunchRules const rules = rulesFor("enqueue", kernel);
        Grid grid = rules.gridOf(shape);
        if (grid.blocks == 0) return;
        if (shape.cooperative) rules.checkResident(grid.blocks, residentLimit(shape));
        grid.fault = &outcome_->fault;

        push("enqueue", [this, grid, &kernel, &device, cooperative = shape.cooperative, body = copyOf(arguments)] {
            std::vector<std::uint32_t> barrier(cooperative ? gridBarrierWords : 0);
            Job job{grid, kernel, body.get(), device.warpSize, outcome_->mailbox};
            if (cooperative) job.grid.barrier = barrier.data();
            runBlocks(job);
        });
    }

    void copy(Region const& target, Region const& source, std::size_t elementBytes) override {
        push("memcpy", [plan = CopyPlan{target, source, elementBytes}] {
            plan.forEachRow([&](char* to, char const* from) { std::memmove(to, from, plan.rowBytes); });
        });
    }

    void setBytes(void* to, unsigned char value, std::size_t bytes) override {
        if (bytes != 0) push("fill", [=] { std::memset(to, value, bytes); });
    }

    void enqueueHost(HostTask* fresh) override {
        auto task = std::make_shared<std::unique_ptr<HostTask>>(fresh);
        push("enqueueHost", [this, task] { runHostTask(*task, outcome_->mailbox); });
        destroyDeferred();
    }

    Handle<Allocation> allocate(std::size_t bytes) override { return allocateAs("alloc", bytes); }

    Handle<Marker> record() override {
        auto time = std::make_shared<std::promise<HostMarker::Clock::time_point>>();
        Handle<Marker> marker{new HostMarker{outcome_, time->get_future()}};
        push("record", [time] { time->set_value(HostMarker::Clock::now()); });
        return marker;
    }

    void waitFor(Handle<Marker> const& marker) override {
        push("waitFor", [reached = static_cast<HostMarker&>(*marker).reached] { reached.wait(); });
    }

    void wait() override {
        refuseInHostTask("wait");
        thread_.drain();
        destroyDeferred();
        outcome_->mailbox.deliver();
    }

    [[nodiscard]] void* nativeHandle() const override { return nullptr; }

private:
    void push(char const* call, TaskThread::Task task) {
        refuseInHostTask(call);
        thread_.push(std::move(task));
    }

    std::shared_ptr<Outcome> outcome_ = std::make_shared<Outcome>();
    TaskThread thread_;
};

} // namespace
} // namespace cpu

Handle<Stream> createStream(int /*device*/) { return Handle<Stream>{new cpu::HostStream}; }

Handle<Stream> adoptStream(int device, void* native) {
    if (native != nullptr) fail("Queue::adopt: the CPU has no native streams, so the handle must be null");
    return createStream(device);
}

std::size_t residentBlocks(int /*device*/, KernelInfo& kernel, Shape const& shape) {
    return cpu::residentLimit(cpu::rulesFor("maxCooperativeBlocks", kernel).oneCooperativeCluster(shape));
}

} // namespace cria::detail
