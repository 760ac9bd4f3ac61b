#pragma once

#include <cria/cria.hpp>

#include <functional>
#include <string>
#include <vector>

// Small kernels and programs with one bug each. `fixed` turns one into its corrected twin, and `// <` marks the lines
// that the finding must name.
namespace bugs {

using namespace cria;
using onHost::ThreadSpec;

/// Each has `size` zeros, but `freed` and `host` are not a kernel's to touch.
struct Memory {
    static constexpr int size = 256;
    int *data, *out, *flags, *freed, *host;
};

struct Queues {
    onHost::Queue first{onHost::Device{}}, second{onHost::Device{}};
};

struct Bug {
    std::string name, kind, file;
    int line;
    /// It may throw what a wait throws, and may leave work in the queues.
    std::function<void(Queues const&, bool fixed)> run;
};

inline std::vector<Bug>& all() {
    static std::vector<Bug> list;
    return list;
}

#if CRIA_DETAIL_COMPILES_KERNELS
using namespace onAcc;

struct Tile {
    int at[128];
    Barrier<scope::Block> barrier;
};

/// What every body can use: `t` is the thread in its block, `b` the block, and `tile` uninitialised shared memory.
struct Body : Memory {
    Acc const& acc;
    int t, b;
    Tile* tile;
};

template <class Case>
struct Kernel {
    CRIA_FN_ACC void operator()(Acc const& acc, Memory memory) const {
        Case{{memory, acc, static_cast<int>(acc.threadIndex()), static_cast<int>(acc.blockIndex()), shared<Tile>(acc)}}
            .run();
    }
};

template <class Buggy, class Twin>
bool add(char const* name, char const* kind, char const* file, int line, ThreadSpec const& shape) {
    auto const run = [shape](Queues const& queues, bool fixed) {
        onHost::Queue const& queue = queues.first;
        std::vector<int> zeros(Memory::size);
        auto const data = onHost::upload(queue, zeros);
        auto const out = onHost::upload(queue, zeros);
        auto const flags = onHost::upload(queue, zeros);
        Memory const memory{data.data(), out.data(), flags.data(), onHost::upload(queue, zeros).data(), zeros.data()};
        if (fixed) queue.enqueue(shape, Kernel<Twin>{}, memory);
        else queue.enqueue(shape, Kernel<Buggy>{}, memory);
        queue.wait();
    };
    all().push_back({name, kind, file, line, run});
    return true;
}

template <bool Fixed, class Right, class Wrong>
using Choose = std::conditional_t<Fixed, Right, Wrong>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BUG(Name, kind, ...)                                                                               \
    template <bool fixed>                                                                                  \
    struct Name : Body {                                                                                   \
        CRIA_FN_ACC void run() const;                                                                      \
    };                                                                                                     \
    bool const added##Name = add<Name<false>, Name<true>>(#Name, kind, __FILE__, __LINE__, {__VA_ARGS__}); \
    template <bool fixed>                                                                                  \
    CRIA_FN_ACC void Name<fixed>::run() const
// NOLINTEND(bugprone-macro-parentheses)
#endif

} // namespace bugs
