#pragma once

#include <cria/backend/config.hpp>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu {

/// Polls a counter for a moment, which is far quicker than being woken. Each time that does not pay, as when the other
/// thread needs this core, it sits out more of its next chances.
class Poller {
public:
    void await(std::atomic<std::uint64_t> const& counter, std::uint64_t count);

private:
    std::atomic<unsigned> rest_{0}, nextRest_{1};
};

/// How many tasks a TaskThread has been given and has finished. It may outlive the thread.
struct Progress {
    [[nodiscard]] bool hasReached(std::uint64_t count);
    void waitFor(std::uint64_t count);
    /// After a poll: the holder is about to let go, and a mutex would sleep at once.
    std::unique_lock<std::mutex> lockSoon();
    void sleepUntil(std::unique_lock<std::mutex>& lock, std::uint64_t count);

    std::mutex mutex;
    std::condition_variable finished;
    std::atomic<std::uint64_t> pushes{0}, finishes{0}; ///< they change under the mutex
    /// The least count for which a thread sleeps. Waking it sooner would take a core from the work.
    std::uint64_t awaited = UINT64_MAX;
    std::atomic<bool> isAwaited{false};
    Poller waiter;
};

/// A thread that runs tasks in order. Tasks do not throw.
class TaskThread {
public:
    using Task = std::function<void()>;

    TaskThread() : thread_{[this] { serve(); }} {}
    TaskThread(TaskThread const&) = delete;
    TaskThread& operator=(TaskThread const&) = delete;
    ~TaskThread();

    /// Waits while many tasks are pending, as a GPU's driver does, so that a fast producer cannot fill the memory.
    void push(Task task);
    [[nodiscard]] std::uint64_t pushes() const { return progress_->pushes; }
    [[nodiscard]] std::shared_ptr<Progress> const& progress() const { return progress_; }
    [[nodiscard]] bool isCaller() const { return thread_.get_id() == std::this_thread::get_id(); }

private:
    void serve();

    std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
    std::condition_variable pushed_;
    std::deque<Task> tasks_;
    bool stopping_ = false;
    std::thread thread_;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu
