#pragma once

#include <cria/backend/runtime.hpp>
#include <cria/platform/duration.hpp>

namespace cria::onHost {

class Queue;

/// A point in a queue's work, from Queue::record.
class Event {
public:
    /// Throws if earlier work on its queue has failed.
    void wait() const { marker_->wait(); }
    [[nodiscard]] bool isComplete() const { return marker_->isComplete(); }

private:
    friend Queue;
    friend std::chrono::duration<double> elapsed(Event const& start, Event const& stop);
    explicit Event(detail::Handle<detail::Marker> const& marker) : marker_{marker} {}

    detail::Handle<detail::Marker> marker_;
};

/// Waits for both events, which must come from one device.
inline std::chrono::duration<double> elapsed(Event const& start, Event const& stop) {
    start.wait();
    stop.wait();
    return std::chrono::duration<double>{stop.marker_->secondsSince(*start.marker_)};
}

} // namespace cria::onHost
