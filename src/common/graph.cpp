#include "common/graph.hpp"

#include "common/allocations.hpp"
#include "common/fail.hpp"
#include "common/lifetime.hpp"

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

RecordedGraph::RecordedGraph(int device)
    : device_{device}, recording_{std::make_shared<Recording>()}, tape_{createTape(device)} {
    recording_->graph = this;
}

RecordedGraph::~RecordedGraph() {
    {
        std::scoped_lock const lock{recording_->mutex};
        recording_->graph = nullptr;
    }
    if (lastReplay_) cleanUp([this] { lastReplay_->wait(); });
}

bool RecordedGraph::isIdle() { return !lastReplay_ || lastReplay_->hasPassed(); }

Handle<Queue> RecordedGraph::trunk() { return makeRecorder(device_, recording_, addStream()); }

Stream& RecordedGraph::addStream() { return *streams_.emplace_back(&tape_->addStream()); }

void RecordedGraph::own(Arguments operands) {
    forEachWord(operands, [this](void const* word) {
        for (auto const& allocation : allocationsAt(word)) owned_.try_emplace(&*allocation, allocation);
    });
}

HostFunction RecordedGraph::addHostNode(std::shared_ptr<HostTask> task) {
    HostNode& node = hostNodes_.emplace_back();
    node.task = std::move(task);
    return [&node](bool wanted) {
        std::shared_ptr<Span> span;
        {
            std::scoped_lock const lock{node.mutex};
            span = std::move(node.replays.front());
            node.replays.pop_front();
        }
        runHostFunction(node.task, *span, wanted);
    };
}

void RecordedGraph::finish() {
    std::scoped_lock const lock{recording_->mutex};
    if (recording_->spoiled != nullptr) fail("Graph: the recording went on after this error: ", recording_->spoiled);
    recording_->graph = nullptr;
    for (std::size_t i = 1; i < streams_.size(); ++i) streams_[0]->waitFor(streams_[i]->mark(false));
    tape_->finish();
}

void RecordedGraph::requireReplayableOn(int device) const {
    requireThisProcess("enqueue");
    if (device != device_)
        fail("enqueue: the Graph was recorded for device ", device_, ", but the queue is on device ", device);
}

void RecordedGraph::replayOn(std::shared_ptr<Stream> const& stream, Faults* const* faults) {
    std::scoped_lock const lock{replaying_};
    // Replays share scratch memory and barrier words.
    if (lastReplay_ && lastStream_.lock() != stream) stream->waitFor(lastReplay_);
    for (HostNode& node : hostNodes_) {
        std::scoped_lock const adding{node.mutex};
        node.replays.push_back(Span::reportingTo(faults).shared_from_this());
    }
    try {
        tape_->replayOn(*stream, faults);
    } catch (...) {
        for (HostNode& node : hostNodes_) {
            std::scoped_lock const removing{node.mutex};
            node.replays.pop_back();
        }
        throw;
    }
    lastReplay_ = stream->mark(false);
    lastStream_ = stream;
}

Handle<Graph> startGraph(int device) {
    refuseInHostFunction("Graph");
    return Handle<Graph>{new RecordedGraph{device}};
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
