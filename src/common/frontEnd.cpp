#include "common/frontEnd.hpp"

#include "common/lifetime.hpp"

#include <array>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {
namespace {

/// Addresses, as the operands of Work.
template <std::size_t Count>
class Addresses {
public:
    template <class... Given>
    explicit Addresses(Given... given) : addresses_{given...} {}
    [[nodiscard]] Arguments operands() const { return {&pointer_, &size_, 1, alignof(void*)}; }

private:
    std::array<void const*, Count> addresses_;
    void const* pointer_ = &addresses_;
    std::size_t size_ = sizeof addresses_;
};

} // namespace

void FrontEnd::launch(KernelInfo& kernel, Shape const& asked, Arguments arguments) {
    admit("enqueue");
    std::optional<Shape> chosen;
    Shape const& shape = asked.isCover() ? chosen.emplace(shapeOfCover(kernel, device_, asked)) : asked;
    LaunchRules const rules{{"enqueue", shape.label}, properties_, kernel, limitsOf(kernel, device_)};
    Launch launch{kernel, shape, rules.gridOf(shape), arguments};
    if (launch.grid.blocks == 0) return;
    if (shape.cooperative) rules.checkResident(launch.grid.blocks, occupancyOf(kernel, device_, shape).atMost);
    submit({"enqueue", nullptr, &launch, arguments, [&](Faults* const* faults) {
                launch.grid.faults = faults;
                stream_.launch(launch);
            }});
}

void FrontEnd::copy(Elements const& to, Elements const& from, std::size_t elementBytes) {
    admit("memcpy");
    CopyPlan const plan{to, from, elementBytes};
    submit({"memcpy", "memcpy", nullptr, Addresses<2>{to.data, from.data}.operands(),
            [&](Faults* const* /*faults*/) { stream_.copy(plan); }});
}

void FrontEnd::setBytes(void* to, unsigned char value, std::size_t bytes) {
    admit("fill");
    if (bytes == 0) return;
    submit({"fill", "fill", nullptr, Addresses<1>{to}.operands(),
            [&](Faults* const* /*faults*/) { stream_.setBytes(to, value, bytes); }});
}

void FrontEnd::enqueueHost(HostTask* fresh) {
    std::shared_ptr<HostTask> task{fresh};
    admit("enqueueHost");
    tidyUp(); // what earlier functions have left behind
    // If the work is refused, the function dies here, where no lock is held.
    std::shared_ptr<HostTask> const keeper = task;
    submit({"enqueueHost", nullptr, nullptr, {&fresh->object, &fresh->bytes, 1, 1}, [&](Faults* const* faults) {
                stream_.callOnHost(bind(std::move(task), faults));
            }});
}

void FrontEnd::prefetch(void const* data, std::size_t bytes, bool toHost) {
    admit("prefetch");
    if (bytes == 0) return;
    submit({"prefetch", "prefetch", nullptr, Addresses<1>{data}.operands(),
            [&](Faults* const* /*faults*/) { stream_.prefetch(data, bytes, toHost); }});
}

std::size_t residentBlocks(int device, KernelInfo& kernel, Shape const& shape) {
    LaunchRules const rules{"maxCooperativeBlocks", propertiesOf(device), kernel, limitsOf(kernel, device)};
    std::size_t const resident = occupancyOf(kernel, device, rules.oneCluster(shape, true)).surely;
    rules.checkResident(1, resident);
    return resident;
}

onHost::KernelProperties describeKernel(int device, KernelInfo& kernel, Shape const& asked) {
    auto const& properties = propertiesOf(device);
    KernelLimits const limits = limitsOf(kernel, device);
    Shape const shape = LaunchRules{"kernelProperties", properties, kernel, limits}.oneCluster(
        asked.isCover() ? shapeOfCover(kernel, device, asked) : asked, asked.cooperative);
    std::size_t const blocks = occupancyOf(kernel, device, shape).surely;
    auto const threads = static_cast<unsigned>(shape.threads.product());
    std::size_t const warps = blocks * ceilDiv(threads, properties.warpSize);
    std::size_t const room =
        properties.multiprocessors * std::size_t{ceilDiv(properties.maxThreadsPerMultiprocessor, properties.warpSize)};
    return {static_cast<unsigned>(limits.registers),
            limits.localBytes,
            limits.staticSharedBytes + withLargeShared(kernel, shape.sharedBytes),
            std::min(static_cast<unsigned>(limits.maxThreads), kernel.maxThreads == 0 ? ~0U : kernel.maxThreads),
            threads,
            blocks,
            std::min(1.0, static_cast<double>(warps) / static_cast<double>(room))};
}

std::size_t registersOf(int device, KernelInfo& kernel) { return limitsOf(kernel, device).registers; }

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
