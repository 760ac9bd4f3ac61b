#include "bugs.hpp"

#include <cstdio>

// Runs one bug or its twin on any backend. With no argument it lists them, each with its kind.
int main(int argc, char** argv) try {
    std::vector<std::string> const arguments{argv + 1, argv + argc};
    for (bugs::Bug const& bug : bugs::all()) {
        if (arguments.empty()) {
            std::printf("%s %s\n", bug.name.c_str(), bug.kind.c_str());
        } else if (arguments == std::vector{bug.name} || arguments == std::vector<std::string>{bug.name, "fixed"}) {
            bugs::Queues const queues;
            bug.run(queues, arguments.size() == 2);
            queues.first.wait();
            queues.second.wait();
            return 0;
        }
    }
    if (arguments.empty()) return 0;
    std::fputs("usage: runBug [NAME [fixed]]\n", stderr);
    return 2;
} catch (cria::Error const& error) {
    std::printf("the wait threw: %s\n", error.what());
    return 1;
}
