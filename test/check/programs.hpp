#pragma once

#include "bugs.hpp"

// Bugs that take more than one launch.
namespace bugs {

using algo::forEach;
using onHost::Queue;

inline constexpr int n = 300;

struct Set {
    View<int> out;
    int value;
    CRIA_FN_ACC void operator()(int i) const { out[i] = value; }
};

struct Twice {
    View<int> out;
    View<int const> in;
    CRIA_FN_ACC void operator()(int i) const { out[i] = 2 * in[i]; }
};

struct Count {
    View<int> total;
    CRIA_FN_ACC void operator()(Acc const& acc, int /*i*/) const { atomicAdd(acc, total.data(), 1); }
};

/// Makes the host read a value.
inline void use(int value) {
    [[maybe_unused]] static thread_local int volatile sink;
    sink = value;
}

/// What every program starts with, all zero and ready for both queues.
struct Buffers {
    explicit Buffers(Queues const& queues)
        : a{onHost::alloc<int>(queues.first, n)}, b{onHost::alloc<int>(queues.first, n)},
          pinned{onHost::allocPinned<int>(queues.first.device(), n)},
          managed{onHost::allocManaged<int>(queues.first.device(), n)} {
        for (auto const& buffer : {a, b, pinned, managed}) onHost::fill(queues.first, buffer, 0);
        queues.first.wait();
    }

    onHost::Buffer<int> a, b, pinned, managed;
};

using Program = void(Queue const& first, Queue const& second, Buffers const& with, bool fixed);

/// Holds up one queue or neither, since the verdict must not depend on which comes first.
void holdUpOne(Queues const& queues);

inline bool add(char const* name, char const* kind, char const* file, int line, Program* program) {
    auto const run = [program](Queues const& queues, bool fixed) {
        Buffers const buffers{queues};
        holdUpOne(queues);
        program(queues.first, queues.second, buffers, fixed);
    };
    all().push_back({name, kind, file, line, run});
    return true;
}

#define PROGRAM(Name, kind)                                                                   \
    Program run##Name;                                                                        \
    bool const added##Name = add(#Name, kind, __FILE__, __LINE__, run##Name);                 \
    void run##Name([[maybe_unused]] Queue const& first, [[maybe_unused]] Queue const& second, \
                   [[maybe_unused]] Buffers const& with, bool fixed)

} // namespace bugs
