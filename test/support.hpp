#pragma once

#include <cria/cria.hpp>

#include <gtest/gtest.h>

#include <initializer_list>
#include <numeric>
#include <string>
#include <vector>

/// A test whose body gets a `queue`, and that is skipped where there is no device. The body is a free function
/// because nvcc refuses a kernel lambda inside a private member.
#define DEVICE_TEST(Suite, Name)                                             \
    void Suite##Name(cria::onHost::Queue const& queue);                      \
    TEST(Suite, Name) {                                                      \
        if (cria::onHost::deviceCount() == 0) GTEST_SKIP() << "needs a GPU"; \
        Suite##Name(cria::onHost::Queue{cria::onHost::Device{}});            \
    }                                                                        \
    void Suite##Name(cria::onHost::Queue const& queue)

/// Expects a cria::Error whose text holds each of the further arguments.
#define EXPECT_ERROR(statement, ...) EXPECT_TRUE(test::throwsNaming([&] { statement; }, {__VA_ARGS__}))

namespace test {

using namespace cria;
using onHost::Queue;
using onHost::ThreadSpec;

template <class Action>
testing::AssertionResult throwsNaming(Action action, std::initializer_list<std::string> parts) {
    try {
        action();
    } catch (Error const& error) {
        for (std::string const& part : parts)
            if (std::string{error.what()}.find(part) == std::string::npos)
                return testing::AssertionFailure() << "'" << part << "' is not in: " << error.what();
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

template <class T, class Extent>
auto filled(Queue const& queue, Extent extent, T value) {
    auto buffer = onHost::alloc<T>(queue, extent);
    onHost::fill(queue, buffer, value);
    return buffer;
}

template <class T>
std::vector<T> ascending(std::size_t size, T first = 0) {
    std::vector<T> values(size);
    std::iota(values.begin(), values.end(), first);
    return values;
}

/// Runs kernel(acc, cells, args...) over a copy of `cells`, and returns them.
template <class T, class Shape, class Kernel, class... Args>
std::vector<T> after(Queue const& queue, Shape const& shape, std::vector<T> const& cells, Kernel const& kernel,
                     Args const&... args) {
    auto const buffer = onHost::upload(queue, cells);
    queue.enqueue(shape, kernel, buffer, args...);
    return onHost::download(queue, buffer);
}

/// Runs kernel(acc, errors, args...), and returns how many errors it counted with `expect`.
template <class Shape, class Kernel, class... Args>
unsigned errorsIn(Queue const& queue, Shape const& shape, Kernel const& kernel, Args const&... args) {
    return after(queue, shape, std::vector<unsigned>{0}, kernel, args...)[0];
}

CRIA_FN_HOST_ACC constexpr unsigned scramble(std::size_t value) {
    auto bits = static_cast<unsigned>(value) * 0x9e37'79b1U;
    bits = (bits ^ bits >> 15) * 0x85eb'ca6bU;
    return bits ^ bits >> 13;
}

#if CRIA_DETAIL_COMPILES_KERNELS
using onAcc::Acc;

CRIA_FN_ACC inline void expect(Acc const& acc, View<unsigned> errors, bool condition) {
    if (!condition) onAcc::atomicAdd(acc, errors.data(), 1);
}

struct HasClusters {
    template <class T>
    CRIA_FN_ACC void operator()(Acc const& /*acc*/, View<T> has) const {
        has[0] = target::current == target::host || target::current.provides(target::sm90) ? 1 : 0;
    }
};

/// `wanted` if the kernels' target has clusters, and otherwise 1.
template <class Count>
unsigned clusterOf(Queue const& queue, Count wanted) {
    return after(queue, ThreadSpec{}, std::vector<Count>{0}, HasClusters{})[0] != 0 ? static_cast<unsigned>(wanted) : 1;
}

/// Holds up a few threads, which differ from phase to phase, by making them poll `memory`.
CRIA_FN_ACC inline void dawdle(Acc const& acc, View<unsigned> memory, unsigned phase) {
    if (scramble(acc.globalIndex() * 131 + phase) % 37 != 0) return;
    for (int poll = 0; poll < 70; ++poll) onAcc::atomicLoad(acc, memory.data());
}
#endif

/// For a process that exits with 7 once its wait has thrown. ROCm may end it instead.
inline bool failedAKernel(int status) {
    return testing::ExitedWithCode(7)(status) || (std::string{backendName} == "hip" && status != 0);
}

inline bool onGpu() { return onHost::Device{}.properties().architecture != "host"; }

} // namespace test
