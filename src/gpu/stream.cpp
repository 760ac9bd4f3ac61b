#include "gpu/stream.hpp"

#include "common/process.hpp"
#include "gpu/kernelFacts.hpp"
#include "gpu/mailbox.hpp"

#include <map>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::gpu {
namespace {

struct SpareWorkspaces {
    static constexpr char const* name = "spare workspaces";
    static constexpr bool renewedByFork = true;

    std::mutex mutex;
    std::multimap<int, Workspace*> byDevice;
};

Workspace* leaseWorkspace(NativeQueue const& queue) {
    auto& [mutex, byDevice] = processWide<SpareWorkspaces>();
    if (std::scoped_lock const lock{mutex}; auto spare = byDevice.extract(queue.device)) return spare.mapped();
    Housekeeping const housekeeping{queue.device};
    void* fresh = nullptr;
    GPU_CALL("Queue", Malloc, &fresh, sizeof(Workspace));
    GPU_CALL("Queue", MemsetAsync, fresh, 0, sizeof(Workspace), queue.stream);
    return static_cast<Workspace*>(fresh);
}

struct GpuMarker final : Marker {
    GpuMarker(std::shared_ptr<NativeQueue> queue, bool isTimed)
        : native{std::move(queue)}, timed{isTimed}, event{native->takeEvent(timed)} {}
    ~GpuMarker() override { native->returnEvent(event, timed); }

    bool isComplete() override {
        Housekeeping const housekeeping{native->device};
        return isDone("isComplete", GPU(EventQuery)(event));
    }

    void wait() override {
        Housekeeping const housekeeping{native->device};
        GPU_CALL("wait", EventSynchronize, event);
    }

    double secondsSince(Marker& start) override {
        float milliseconds = 0;
        GPU_CALL("elapsed", EventElapsedTime, &milliseconds, static_cast<GpuMarker&>(start).event, event);
        return milliseconds / 1e3;
    }

    std::shared_ptr<NativeQueue> native;
    bool timed;
    GPU(Event_t) event;
};

} // namespace

GpuStream::GpuStream(std::shared_ptr<NativeQueue> native)
    : native_{std::move(native)}, mailbox_{kernelsPrint() ? Mailbox{} : openMailbox(device())},
      workspace_{leaseWorkspace(*native_)} {}

GpuStream::~GpuStream() {
    auto& [mutex, byDevice] = processWide<SpareWorkspaces>();
    std::scoped_lock const lock{mutex};
    byDevice.emplace(device(), workspace_);
}

void GpuStream::launch(Launch const& launch) {
    OnDevice const onDevice{device()};
    LaunchConfig config = configOf(launch.kernel, device(), launch.shape);
    Grid grid = launch.grid;
    grid.mailbox = mailbox_;
    if (launch.shape.cooperative) grid.barrier = workspace_->gridBarrier;
    Slice slice{grid.threads, 0, grid.blocks};
    std::array<void const*, 32> few;
    std::vector<void const*> many(launch.arguments.count + 2 > few.size() ? launch.arguments.count + 2 : 0);
    void const** const parameters = many.empty() ? few.data() : many.data();
    parameters[0] = &slice;
    *std::copy_n(launch.arguments.pointers, launch.arguments.count, parameters + 1) = &grid;

    auto const start = [&] {
        if (Status const status = launch.kernel.calls->launch(config, const_cast<void**>(parameters), stream());
            status != GPU(Success))
            check(join("enqueue(", nameOf(launch.kernel, launch.shape.label), ")"), "the launch", status);
    };
    if (launch.shape.kind == Shape::Kind::loop) return start();
    std::uint32_t const most = maxBlocksPerLaunch(grid.threads) / grid.clusterBlocks * grid.clusterBlocks;
    for (; slice.firstBlock < grid.blocks; slice.firstBlock += config.blocks.x) {
        config.blocks.x = std::min(most, grid.blocks - slice.firstBlock);
        start();
    }
}

void GpuStream::setBytes(void* to, unsigned char value, std::size_t bytes) {
    OnDevice const onDevice{device()};
    GPU_CALL("fill", MemsetAsync, to, value, bytes, stream());
}

std::shared_ptr<Marker> GpuStream::mark(bool timed) {
    OnDevice const onDevice{device()};
    auto marker = std::make_shared<GpuMarker>(native_, timed);
    GPU_CALL("record", EventRecord, marker->event, stream());
    return marker;
}

void GpuStream::waitFor(std::shared_ptr<Marker> const& marker) {
    OnDevice const onDevice{device()};
    GPU_CALL("waitFor", StreamWaitEvent, stream(), static_cast<GpuMarker&>(*marker).event, 0);
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::gpu
