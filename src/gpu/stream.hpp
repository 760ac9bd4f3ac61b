#pragma once

#include "common/driver.hpp"
#include "gpu/vendor.hpp"

#include <array>
#include <mutex>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::gpu {

/// Device memory that a stream's kernels use. It is recycled, since freeing it would wait for the device.
struct Workspace {
    std::uint32_t gridBarrier[gridBarrierWords];
    Faults* faults; ///< a Graph's, for the replay in progress
};

/// The vendor's stream and its spare events. Markers keep it alive, since ROCm's events hold a plain pointer to it.
class NativeQueue {
public:
    /// Makes a stream that does not wait for the default one.
    NativeQueue(int index, Priority priority);
    /// Adopts the user's.
    NativeQueue(int index, GPU(Stream_t) users) : device{index}, stream{users}, owned_{false} {}
    NativeQueue(NativeQueue const&) = delete;
    NativeQueue& operator=(NativeQueue const&) = delete;
    ~NativeQueue();

    /// The device must be current.
    GPU(Event_t) takeEvent(bool timed);
    void returnEvent(GPU(Event_t) event, bool timed);

    int const device;
    GPU(Stream_t) stream;

private:
    bool owned_;
    std::mutex mutex_;
    std::array<std::vector<GPU(Event_t)>, 2> spareEvents_;
};

/// Hands work to the vendor's stream, which runs it for a live queue and captures it for a Graph.
class GpuStream : public Stream {
public:
    explicit GpuStream(std::shared_ptr<NativeQueue> native);
    ~GpuStream() override;

    void launch(Launch const& launch) override;
    void copy(CopyPlan const& plan) override;
    void setBytes(void* to, unsigned char value, std::size_t bytes) override;
    std::shared_ptr<Marker> mark(bool timed) override;
    void waitFor(std::shared_ptr<Marker> const& marker) override;
    [[nodiscard]] void* nativeHandle() const override { return stream(); }

    [[nodiscard]] int device() const { return native_->device; }
    [[nodiscard]] GPU(Stream_t) stream() const { return native_->stream; }
    [[nodiscard]] Workspace* workspace() const { return workspace_; }

private:
    std::shared_ptr<NativeQueue> native_;
    Mailbox mailbox_;
    Workspace* workspace_;
};

inline GPU(Stream_t) streamOf(Stream& stream) { return static_cast<GPU(Stream_t)>(stream.nativeHandle()); }

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::gpu
