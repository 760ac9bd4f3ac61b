#include <cria/cria.hpp>

#include <cstdio>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

// A program with several bugs, for test/scripts/checkSettings.sh.
using namespace cria;

int main(int argc, char** argv) {
    std::string const mode = argc > 1 ? argv[1] : "";
    onHost::Queue const queue{onHost::Device{}};
    auto const buffer = onHost::upload(queue, std::vector(64, 0));
    View<int> const cells = buffer;
    auto const count = [=](int /*i*/) { ++cells[0]; };
    try {
        for (int step = 0; step < 3 && mode != "clean"; ++step) {
            algo::forEach(queue, "search[all]", 64, [=](int /*i*/) { cells[1] = 1; });
            algo::forEach(queue, argc > 2 ? argv[2] : "count", 64, count);
            queue.wait();
        }
        for (int step = 0; step < 100'000 && mode == "many"; ++step)
            algo::forEach(queue, std::to_string(step), 2, count);
        if (mode == "overrun") algo::forEach(queue, "overrun", 65, [=](int i) { cells.data()[i] = 0; });
        if (mode == "late") {
            auto const pinned = onHost::allocPinned<int>(queue.device(), 1);
            onHost::fill(queue, pinned, 0);
            std::this_thread::sleep_for(std::chrono::milliseconds{100});
            onHost::fill(queue, buffer, 0);
            pinned[0] = 1;
        }
        queue.wait();
    } catch (Error const& error) {
        std::puts("a wait threw");
        return 3;
    }
    if (mode == "fork" && fork() == 0) {
        onHost::Queue const own{onHost::Device{}};
        algo::forEach(own, "child", 64, count);
        own.wait();
        std::terminate();
    }
    wait(nullptr);
    if (mode == "throw") throw std::runtime_error{"uncaught"};
    std::puts("the end");
}
