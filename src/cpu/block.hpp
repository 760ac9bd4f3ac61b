#pragma once

#include "cpu/fiber.hpp"
#include "cpu/job.hpp"

#include <array>
#include <memory>
#include <vector>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu {

class Worker;

/// A fiber that runs a block's threads, one after another, until one of them blocks. Then it is that thread's own.
struct Runner : Fiber {
    using Fiber::Fiber;

    Runner* next = nullptr;
    Block* block = nullptr;
    std::uint32_t firstThread = 0; ///< those before it are accounted for
};

/// Runners that wait for one thing, in order.
class RunnerList {
public:
    [[nodiscard]] bool empty() const { return head_ == nullptr; }
    [[nodiscard]] Runner* front() const { return head_; }

    void push(Runner& runner) {
        runner.next = nullptr;
        (empty() ? head_ : tail_->next) = &runner;
        tail_ = &runner;
    }

    Runner& pop() { return *std::exchange(head_, head_->next); }

    void takeAll(RunnerList& other) {
        if (other.empty()) return;
        (empty() ? head_ : tail_->next) = std::exchange(other.head_, nullptr);
        tail_ = other.tail_;
    }

private:
    Runner* head_ = nullptr;
    Runner* tail_ = nullptr;
};

/// A barrier. A thread that has ended is no longer expected, as on a GPU.
struct Gate {
    RunnerList waiting;
    std::uint32_t expected = 0, arrived = 0;
    std::uint32_t votes = 0, lastVotes = 0;
};

/// A resident block: its shared memory, and the places where its threads meet.
class Block {
public:
    explicit Block(Worker& worker);

    /// `cluster` is the first block of this one's cluster, and is begun first.
    void begin(Job& job, std::uint32_t index, Block& cluster);
    /// Runs threads from the runner's first until one that has blocked, or the block's last, has ended.
    void run(Runner& runner);
    [[nodiscard]] bool hasEnded() const { return gate_.expected == 0; }
    [[nodiscard]] std::string describeWaits() const;

    void yield(std::uint32_t thread);
    std::uint32_t sync(std::uint32_t thread, bool vote, bool wholeCluster);
    Exchanged exchange(std::uint32_t thread, LaneMask lanes, bool vote, std::uint32_t word, unsigned source);
    void* staticShared(void const* key, std::size_t bytes, std::size_t alignment, std::size_t margin);
    void* mapShared(void const* pointer, unsigned rank);
    void recordFailure(std::uint32_t thread);
    [[nodiscard]] Worker& worker() const { return worker_; }

private:
    struct Lane {
        Runner* runner;
        LaneMask lanes;
        Exchanged result;
        std::uint32_t word;
        unsigned source;
        bool vote;
    };
    struct Warp {
        LaneMask live, waiting;
    };
    struct SharedObject {
        void const* key;
        std::size_t offset;
    };
    struct alignas(1024) SharedMemory {
        unsigned char bytes[sharedCapacity];
    };

    Runner& detach(std::uint32_t thread);
    void retire(std::uint32_t first, std::uint32_t end);
    void openIfFull(Gate& gate);
    void meetIfAllHere(std::uint32_t warpIndex, unsigned lane);

    Worker& worker_;
    Job* job_ = nullptr;
    Block* cluster_ = nullptr;
    std::uint32_t index_ = 0;
    std::uint32_t detached_ = 0; ///< threads below this have ended, or have a runner of their own
    Gate gate_;
    std::array<Warp, 32> warps_{};
    std::vector<Lane> lanes_;
    std::unique_ptr<SharedMemory> shared_;

    // Of the whole cluster, in its first block.
    Gate clusterGate_;
    std::array<Block*, maxClusterBlocks> members_{};
    std::size_t sharedUsed_ = 0, staticBytes_ = 0;
    std::vector<SharedObject> sharedObjects_;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu
