#include "common/copyPlan.hpp"
#include "gpu/kernelFacts.hpp"
#include "gpu/memory.hpp"

namespace cria::detail {
namespace gpu {
namespace {

/// A queue's failures. Its events keep it alive.
struct Outcome {
    explicit Outcome(NativeQueue const& queue) : workspace{leaseWorkspace(queue)}, mailbox{workspace->fault} {}

    std::shared_ptr<Workspace> workspace;
    Mailbox mailbox;
};

void afterWaiting(Outcome& outcome) {
    destroyDeferred();
    freeParkedIfIdle();
    outcome.mailbox.deliver();
}

struct GpuMarker final : Marker {
    explicit GpuMarker(std::shared_ptr<Outcome> queue) : outcome{std::move(queue)} {
        GPU_CALL("record", EventCreate, &event);
    }
    ~GpuMarker() override {
        cleanUp([this] { GPU_CALL("Event", EventDestroy, event); });
    }

    void wait() override {
        refuseInHostTask("wait");
        GPU_CALL("wait", EventSynchronize, event);
        afterWaiting(*outcome);
    }

    bool isComplete() override { return isDone("isComplete", GPU(EventQuery)(event)); }

    double secondsSince(Marker& start) override {
        float milliseconds = 0;
        GPU_CALL("elapsed", EventElapsedTime, &milliseconds, static_cast<GpuMarker&>(start).event, event);
        return milliseconds / 1e3;
    }

    std::shared_ptr<Outcome> outcome;
    GPU(Event_t) event = nullptr;
};

class GpuStream final : public Stream {
public:
    GpuStream(int device, GPU(Stream_t) stream, bool owned)
        : queue_{stream, nullptr, device}, properties_{propertiesOf(device)},
          outcome_{std::make_shared<Outcome>(queue_)}, owned_{owned} {
        GPU_CALL("Queue", EventCreateWithFlags, &queue_.event, GPU(EventDisableTiming));
        LiveStreams<NativeQueue const>::instance().add(&queue_);
    }

    ~GpuStream() override {
        cleanUp([this] { GPU_CALL("Queue", StreamSynchronize, queue_.stream); });
        LiveStreams<NativeQueue const>::instance().remove(&queue_);
        cleanUp([this] {
            GPU_CALL("Queue", EventDestroy, queue_.event);
            if (owned_) GPU_CALL("Queue", StreamDestroy, queue_.stream);
            // Only now is it certain that the runtime, and with it the pinned word, still exists.
            outcome_->mailbox.deliverLast();
            destroyDeferred();
            freeParkedIfIdle();
        });
    }

    void launch(KernelInfo& kernel, Shape const& asked, Arguments arguments) override {
        OnDevice const onDevice = enter("enqueue");
        KernelFacts const& facts = factsOf(kernel, queue_.device);
        Shape const shape = asked.cover ? facts.covering(asked.blocks.product()) : asked;
        LaunchRules const rules{"enqueue", properties_, kernel, facts.limits};
        Grid grid = rules.gridOf(shape);
        if (grid.blocks == 0) return;

        LaunchConfig config = configOf(kernel, shape);
        if (shape.cooperative) {
            rules.checkResident(grid.blocks, residentBlocks(config, properties_));
            grid.barrier = outcome_->workspace->gridBarrier;
        }
        grid.fault = outcome_->workspace->fault;
        arguments.pointers[0] = &grid;

        std::uint32_t const slice = maxBlocksPerLaunch(grid.threads) / grid.clusterBlocks * grid.clusterBlocks;
        for (; grid.firstBlock < grid.blocks; grid.firstBlock += config.blocks) {
            config.blocks = std::min(slice, grid.blocks - grid.firstBlock);
            if (Status const status = gpu::launch(config, const_cast<void**>(arguments.pointers), queue_.stream);
                status != GPU(Success))
                check(join("enqueue(", nameOf(kernel), ")"), "the launch", status);
        }
    }

    void copy(Region const& target, Region const& source, std::size_t elementBytes) override {
        OnDevice const onDevice = enter("memcpy");
        CopyPlan const plan{target, source, elementBytes};
        auto const [rows, toPitch, fromPitch] = plan.rows;
        constexpr std::size_t maxPitch = 0x7fff'ffff;
        if (rows > 1 && std::min(toPitch, fromPitch) >= plan.rowBytes && std::max(toPitch, fromPitch) <= maxPitch) {
            plan.forEachPlane([&](char* to, char const* from) {
                GPU_CALL("memcpy", Memcpy2DAsync, to, plan.rows.toPitch, from, plan.rows.fromPitch, plan.rowBytes,
                         plan.rows.count, GPU(MemcpyDefault), queue_.stream);
            });
        } else {
            plan.forEachRow([&](char* to, char const* from) {
                GPU_CALL("memcpy", MemcpyAsync, to, from, plan.rowBytes, GPU(MemcpyDefault), queue_.stream);
            });
        }
    }

    void setBytes(void* to, unsigned char value, std::size_t bytes) override {
        OnDevice const onDevice = enter("fill");
        if (bytes != 0) GPU_CALL("fill", MemsetAsync, to, value, bytes, queue_.stream);
    }

    void enqueueHost(HostTask* fresh) override {
        struct Call {
            std::unique_ptr<HostTask> task;
            Mailbox& mailbox;
        };
        std::unique_ptr<Call> call{new Call{std::unique_ptr<HostTask>{fresh}, outcome_->mailbox}};
        OnDevice const onDevice = enter("enqueueHost");
        destroyDeferred();
        auto const run = [](GPU(Stream_t) /*stream*/, Status status, void* erased) {
            std::unique_ptr<Call> const mine{static_cast<Call*>(erased)};
            runHostTask(mine->task, mine->mailbox, status == GPU(Success));
        };
        // Unlike LaunchHostFunc, on CUDA this calls back after a failed kernel too, so the function is destroyed.
        GPU_CALL("enqueueHost", StreamAddCallback, queue_.stream, run, call.get(), 0);
        call.release(); // NOLINT(bugprone-unused-return-value): the callback owns it now
    }

    Handle<Allocation> allocate(std::size_t bytes) override { return allocateOn(queue_, bytes); }

    Handle<Marker> record() override {
        OnDevice const onDevice = enter("record");
        Handle<Marker> marker{new GpuMarker{outcome_}};
        GPU_CALL("record", EventRecord, static_cast<GpuMarker&>(*marker).event, queue_.stream);
        return marker;
    }

    void waitFor(Handle<Marker> const& marker) override {
        OnDevice const onDevice = enter("waitFor");
        GPU_CALL("waitFor", StreamWaitEvent, queue_.stream, static_cast<GpuMarker&>(*marker).event, 0);
    }

    void wait() override {
        OnDevice const onDevice = enter("wait");
        GPU_CALL("wait", StreamSynchronize, queue_.stream);
        afterWaiting(*outcome_);
    }

    [[nodiscard]] void* nativeHandle() const override { return queue_.stream; }

private:
    [[nodiscard]] OnDevice enter(char const* call) const {
        refuseInHostTask(call);
        return OnDevice{queue_.device};
    }

    NativeQueue queue_;
    onHost::DeviceProperties const& properties_;
    std::shared_ptr<Outcome> outcome_;
    bool owned_;
};

} // namespace
} // namespace gpu

Handle<Stream> createStream(int device) {
    gpu::OnDevice const onDevice{device};
    GPU(Stream_t) stream = nullptr;
    GPU_CALL("Queue", StreamCreateWithFlags, &stream, GPU(StreamNonBlocking));
    return Handle<Stream>{new gpu::GpuStream{device, stream, true}};
}

Handle<Stream> adoptStream(int device, void* native) {
    gpu::OnDevice const onDevice{device};
    return Handle<Stream>{new gpu::GpuStream{device, static_cast<GPU(Stream_t)>(native), false}};
}

} // namespace cria::detail
