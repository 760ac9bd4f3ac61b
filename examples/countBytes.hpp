#pragma once

#include <cria/cria.hpp>

#include <cstdint>

/// Adds to counts[b] how often the byte b occurs.
struct CountBytes {
    CRIA_FN_ACC void operator()(cria::onAcc::Acc const& acc, cria::View<std::uint8_t const> bytes,
                                cria::View<std::uint64_t> counts) const {
        using namespace cria;
        struct Local {
            unsigned counts[256];
        };
        auto* local = onAcc::shared<Local>(acc);
        auto const bins = onAcc::makeIdxMap(acc, worker::threadsInBlock, 256);

        for (auto bin : bins) local->counts[bin] = 0;
        onAcc::sync(acc, scope::block);
        for (auto i : onAcc::makeIdxMap(acc, worker::threadsInGrid, bytes.size()))
            onAcc::atomicAdd(acc, &local->counts[bytes[i]], 1, scope::block);
        onAcc::sync(acc, scope::block);
        for (auto bin : bins) onAcc::atomicAdd(acc, &counts[bin], local->counts[bin], scope::device);
    }
};
