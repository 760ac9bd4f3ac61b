#pragma once

#include "compare.hpp"

namespace bench {

/// Skewed: nine keys in ten are the same.
enum class Keys { uniform, skewed, sorted };

struct MakeKeys {
    CRIA_FN_ACC void operator()(Acc const& acc, View<unsigned> keys, unsigned bins, Keys kind) const {
        for (auto const i : onAcc::makeIdxMap(acc, worker::threadsInGrid, keys.size())) {
            auto const index = static_cast<unsigned>(i);
            keys[i] = scramble(index) % bins;
            if (kind == Keys::skewed && scramble(~index) % 10 != 0) keys[i] = bins / 2;
            if (kind == Keys::sorted) keys[i] = static_cast<unsigned>(i * bins / keys.size());
        }
    }
};

inline onHost::Buffer<unsigned> makeKeys(Queue const& queue, std::size_t size, unsigned bins, Keys kind) {
    auto keys = onHost::alloc<unsigned>(queue, size);
    queue.enqueue(onHost::cover(size), MakeKeys{}, keys, bins, kind);
    return keys;
}

inline std::string describe(Keys kind, unsigned bins) {
    return std::string{kind == Keys::uniform  ? "uniform"
                       : kind == Keys::skewed ? "skewed"
                                              : "sorted"} +
           "/" + std::to_string(bins);
}

struct IsOdd {
    CRIA_FN_HOST_ACC bool operator()(unsigned item) const { return item % 2 == 1; }
};

} // namespace bench
