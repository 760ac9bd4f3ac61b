#pragma once

#include <cria/backend/cpu/context.hpp>

// What a kernel tells the compiled checker, which knows the calling thread. A scope is given by its width.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// Wide enough for any atomic's value.
using Wide = __uint128_t;

enum class AtomicOp : std::uint8_t { load, store, exchange, cas, add, bitAnd, bitOr, bitXor, nand };

struct Ordering {
    std::uint8_t scope;
    bool acquires, releases;
};

template <class Scope, class Order>
inline constexpr Ordering orderingOf{Scope::width, Order::acquires, Order::releases};

/// The thread's variables lie below `frame`. It takes no Acc, each of whose members would then be stored with a hook.
void beginThread(std::uint32_t index, std::size_t threadIndex, backend::Context& context, void const* frame);
void endThread();
/// For a thread that leaves its kernel by an exception or a trap.
void stopWatching() noexcept;

void* staticShared(void const* key, std::size_t bytes, std::size_t alignment);
CRIA_DETAIL_SITE void* mapShared(void const* pointer, unsigned rank);

CRIA_DETAIL_SITE Wide atomic(void* cell, std::uint8_t bytes, AtomicOp op, Ordering ordering, Wide value, Wide compare);
CRIA_DETAIL_SITE void fence(Ordering ordering);

CRIA_DETAIL_SITE std::uint32_t syncBlock(bool vote);
CRIA_DETAIL_SITE void syncCluster();
CRIA_DETAIL_SITE void syncWarp(LaneMask lanes);
CRIA_DETAIL_SITE cpu::Exchanged exchange(LaneMask lanes, bool vote, std::uint32_t word, unsigned source);

enum class Arrival : std::uint8_t { plain, drop, tieCopies, tieCopiesAndArrive };

CRIA_DETAIL_SITE void initBarrier(std::uint32_t* words, std::uint8_t scope, unsigned threads);
CRIA_DETAIL_SITE void invalidateBarrier(std::uint32_t* words);
/// Returns the parity of the phase.
CRIA_DETAIL_SITE unsigned arrive(std::uint32_t* words, std::uint8_t scope, Arrival arrival);
CRIA_DETAIL_SITE void waitParity(std::uint32_t* words, std::uint8_t scope, unsigned parity);

CRIA_DETAIL_SITE void startCopy(void* to, void const* from, std::size_t bytes);
void waitCopies();

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
