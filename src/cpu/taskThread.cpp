#include "cpu/taskThread.hpp"

#include <algorithm>
#include <chrono>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu {
namespace {
constexpr std::uint64_t maxPending = 1024;
constexpr std::chrono::microseconds pollTime{20};
constexpr unsigned longestRest = 128;
} // namespace

void Poller::await(std::atomic<std::uint64_t> const& counter, std::uint64_t count) {
    if (counter >= count) return;
    if (unsigned const rest = rest_; rest != 0) {
        rest_ = rest - 1;
        return;
    }
    for (auto const end = std::chrono::steady_clock::now() + pollTime; counter < count;) {
        if (std::chrono::steady_clock::now() < end) continue;
        rest_ = nextRest_.exchange(std::min(2 * nextRest_, longestRest));
        return;
    }
    nextRest_ = 1;
}

std::unique_lock<std::mutex> Progress::lockSoon() {
    for (int tries = 0; tries < 100; ++tries)
        if (mutex.try_lock()) return {mutex, std::adopt_lock};
    return std::unique_lock{mutex};
}

bool Progress::hasReached(std::uint64_t count) {
    std::scoped_lock const lock{mutex};
    return finishes >= count;
}

void Progress::waitFor(std::uint64_t count) {
    isAwaited = true;
    waiter.await(finishes, count);
    std::unique_lock lock = lockSoon(); // which is also all that a ThreadSanitizer sees of this
    sleepUntil(lock, count);
}

void Progress::sleepUntil(std::unique_lock<std::mutex>& lock, std::uint64_t count) {
    while (finishes < count) {
        awaited = std::min(awaited, count);
        finished.wait(lock);
    }
}

TaskThread::~TaskThread() {
    {
        std::scoped_lock const lock{progress_->mutex};
        stopping_ = true;
    }
    pushed_.notify_one();
    thread_.join();
}

void TaskThread::push(Task task) {
    Progress& progress = *progress_;
    std::unique_lock lock{progress.mutex};
    while (progress.pushes - progress.finishes >= maxPending)
        progress.sleepUntil(lock, progress.pushes - maxPending / 2);
    tasks_.push_back(std::move(task));
    ++progress.pushes;
    lock.unlock();
    pushed_.notify_one();
}

void TaskThread::serve() {
    for (Poller poller;;) {
        // Who has waited is likely to push again soon. A pusher that does not wait is better left undisturbed.
        if (progress_->isAwaited.exchange(false)) poller.await(progress_->pushes, progress_->finishes + 1);
        std::unique_lock lock = progress_->lockSoon();
        pushed_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
        if (tasks_.empty()) return;
        Task task = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();
        task();
        task = nullptr;
        lock.lock();
        if (++progress_->finishes < progress_->awaited) continue;
        progress_->awaited = UINT64_MAX;
        progress_->finished.notify_all();
    }
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::cpu
