#pragma once

#include "common/mailbox.hpp"

#include <cria/backend/cpu/scheduler.hpp>
#include <cria/backend/runtime.hpp>

#include <atomic>

namespace cria::detail::cpu {

/// A launch in progress.
struct Job {
    Grid grid;
    KernelInfo const& kernel;
    void const* body;
    std::uint32_t warpSize;
    Mailbox& mailbox;
    std::atomic<bool> failed{false};
};

/// Runs the job's blocks on all cores, and returns when they have ended.
void runOnAllCores(Job& job);

unsigned coreCount();

} // namespace cria::detail::cpu
