#include <cria/cria.hpp>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>

// A right program whose operator new takes a lock, and which is interrupted while it holds that.
namespace {

std::mutex mutex;
std::atomic<bool> interrupts{false};
std::atomic<int> signals{0};

} // namespace

[[gnu::noinline]] void* operator new(std::size_t bytes) {
    std::scoped_lock const lock{mutex};
    if (interrupts.exchange(false)) std::raise(SIGUSR1);
    return std::malloc(bytes);
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
    std::scoped_lock const lock{mutex};
    std::free(block);
}

void operator delete(void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }

int main() {
    using namespace cria;
    std::signal(SIGUSR1, [](int /*number*/) { ++signals; });
    interrupts = true;
    onHost::Queue const queue{onHost::Device{}};
    int sum = 0;
    std::thread{[&] { sum = algo::reduce(queue, onHost::upload(queue, std::vector(100, 2)), 0); }}.join();
    std::printf("%d after %d signal\n", sum, signals.load());
}
