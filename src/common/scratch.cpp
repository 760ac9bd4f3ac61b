#include <cria/backend/runtime.hpp>

#include <algorithm>
#include <mutex>
#include <utility>

namespace cria::detail {
namespace {

// One lock for all queues. It covers only the swap of a pointer: what is displaced is released outside it.
ScratchMemory exchange(ScratchMemory& kept, ScratchMemory const& next) {
    static std::mutex mutex;
    std::scoped_lock const lock{mutex};
    return std::exchange(kept, next);
}

} // namespace

ScratchMemory Stream::takeScratch(std::size_t bytes) {
    bytes = std::max<std::size_t>(bytes, 4096);
    if (ScratchMemory const kept = exchange(scratch_, {}); kept.bytes >= bytes) return kept;
    return {allocate(bytes), bytes};
}

void Stream::keepScratch(ScratchMemory const& memory) noexcept {
    constexpr std::size_t mostToKeep = std::size_t{256} << 20;
    if (memory.bytes <= mostToKeep) exchange(scratch_, memory);
}

} // namespace cria::detail
