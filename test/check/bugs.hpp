#pragma once

#include <cria/cria.hpp>

#include <string>
#include <vector>

// Small kernels with one bug each. `fixed` turns a kernel into its corrected twin, and `// <` marks the lines that
// the finding must name.
namespace bugs {

using namespace cria;
using onHost::ThreadSpec;

/// Each has `size` zeros, but `freed` and `host` are not a kernel's to touch.
struct Memory {
    static constexpr int size = 256;
    int *data, *out, *flags, *freed, *host;
};

struct Bug {
    std::string name, kind, file;
    int line;
    ThreadSpec spec;
    void (*enqueue)(onHost::Queue const& queue, ThreadSpec const& spec, Memory memory, bool fixed);

    /// Throws what the wait throws.
    void run(onHost::Queue const& queue, bool fixed) const {
        std::vector<int> zeros(Memory::size);
        auto const data = onHost::upload(queue, zeros);
        auto const out = onHost::upload(queue, zeros);
        auto const flags = onHost::upload(queue, zeros);
        int* const freed = onHost::upload(queue, zeros).data();
        queue.wait();
        enqueue(queue, spec, {data.data(), out.data(), flags.data(), freed, zeros.data()}, fixed);
        queue.wait();
    }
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
    auto const enqueue = [](onHost::Queue const& queue, ThreadSpec const& spec, Memory memory, bool fixed) {
        if (fixed) queue.enqueue(spec, Kernel<Twin>{}, memory);
        else queue.enqueue(spec, Kernel<Buggy>{}, memory);
    };
    all().push_back({name, kind, file, line, shape, enqueue});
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
