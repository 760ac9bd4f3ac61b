#include "check/hooks/access.hpp"

// What -fsanitize=thread makes a program call.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

/// The compiler's own atomics have system scope.
Ordering orderingFrom(int order) {
    order &= 7; // the rest are hints for lock elision
    return {systemLevel, order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE, order >= __ATOMIC_RELEASE};
}

template <class T>
T onAtomic(T* cell, AtomicOp op, int order, void const* returnAddress, Wide value = 0, Wide compare = 0) {
    return static_cast<T>(atomicAt(cell, sizeof(T), op, orderingFrom(order), value, compare, returnAddress));
}

template <class T>
bool onCompareExchange(T* cell, T* expected, T value, int order, void const* returnAddress) {
    T const compare = *expected;
    T const old = onAtomic(cell, AtomicOp::cas, order, returnAddress, value, compare);
    if (old != compare) *expected = old;
    return old == compare;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
#define CRIA_ACCESS_HOOKS(prefix, bytes, mark)                             \
    void __tsan_##prefix##read##bytes(void* address) {                     \
        onAccess<Action::read, bytes>(address, bytes, CRIA_CALLER, mark);  \
    }                                                                      \
    void __tsan_##prefix##write##bytes(void* address) {                    \
        onAccess<Action::write, bytes>(address, bytes, CRIA_CALLER, mark); \
    }

#define CRIA_UPDATE_HOOK(bits, T, name, op, operand)                      \
    T __tsan_atomic##bits##_##name(T* cell, T value, int order) {         \
        return onAtomic(cell, AtomicOp::op, order, CRIA_CALLER, operand); \
    }

#define CRIA_CAS_HOOK(bits, T, strength)                                                                   \
    int __tsan_atomic##bits##_compare_exchange_##strength(T* cell, T* expected, T value, int order, int) { \
        return onCompareExchange(cell, expected, value, order, CRIA_CALLER);                               \
    }

#define CRIA_HOOKS(bytes, bits, T)                                                                                  \
    CRIA_ACCESS_HOOKS(, bytes, 0)                                                                                   \
    CRIA_ACCESS_HOOKS(unaligned_, bytes, 0)                                                                         \
    CRIA_ACCESS_HOOKS(volatile_, bytes, volatileScope)                                                              \
    CRIA_ACCESS_HOOKS(unaligned_volatile_, bytes, volatileScope)                                                    \
    CRIA_UPDATE_HOOK(bits, T, exchange, exchange, value)                                                            \
    CRIA_UPDATE_HOOK(bits, T, fetch_add, add, value)                                                                \
    CRIA_UPDATE_HOOK(bits, T, fetch_sub, add, Wide{0} - value)                                                      \
    CRIA_UPDATE_HOOK(bits, T, fetch_and, bitAnd, value)                                                             \
    CRIA_UPDATE_HOOK(bits, T, fetch_or, bitOr, value)                                                               \
    CRIA_UPDATE_HOOK(bits, T, fetch_xor, bitXor, value)                                                             \
    CRIA_UPDATE_HOOK(bits, T, fetch_nand, nand, value)                                                              \
    CRIA_CAS_HOOK(bits, T, strong)                                                                                  \
    CRIA_CAS_HOOK(bits, T, weak)                                                                                    \
    T __tsan_atomic##bits##_load(T* cell, int order) { return onAtomic(cell, AtomicOp::load, order, CRIA_CALLER); } \
    void __tsan_atomic##bits##_store(T* cell, T value, int order) {                                                 \
        onAtomic(cell, AtomicOp::store, order, CRIA_CALLER, value);                                                 \
    }                                                                                                               \
    T __tsan_atomic##bits##_compare_exchange_val(T* cell, T compare, T value, int order, int) {                     \
        return onAtomic(cell, AtomicOp::cas, order, CRIA_CALLER, value, compare);                                   \
    }

extern "C" {

CRIA_HOOKS(1, 8, std::uint8_t)
CRIA_HOOKS(2, 16, std::uint16_t)
CRIA_HOOKS(4, 32, std::uint32_t)
CRIA_HOOKS(8, 64, std::uint64_t)
CRIA_HOOKS(16, 128, Wide)

void __tsan_read_range(void* address, std::size_t bytes) { onAccess<Action::read>(address, bytes, CRIA_CALLER); }
void __tsan_write_range(void* address, std::size_t bytes) { onAccess<Action::write>(address, bytes, CRIA_CALLER); }
void __tsan_atomic_thread_fence(int order) { fenceAt(orderingFrom(order), CRIA_CALLER); }
void __tsan_atomic_signal_fence(int /*order*/) {
    if (watched != nullptr) watched->launch->hasHooks = true;
}

// Nothing to follow. A kernel that throws sets the exception's virtual table, in host memory.
void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void** /*slot*/) {}
void __tsan_vptr_update(void** /*slot*/, void* /*table*/) {}

// libstdc++ calls these in std::atomic<std::shared_ptr>, which only host code can use.
void __tsan_mutex_destroy(void* /*mutex*/, unsigned /*flags*/) {}
void __tsan_mutex_pre_lock(void* /*mutex*/, unsigned /*flags*/) {}
void __tsan_mutex_post_lock(void* /*mutex*/, unsigned /*flags*/, int /*recursion*/) {}
int __tsan_mutex_pre_unlock(void* /*mutex*/, unsigned /*flags*/) { return 0; }
void __tsan_mutex_post_unlock(void* /*mutex*/, unsigned /*flags*/) {}
void __tsan_mutex_pre_signal(void* /*mutex*/, unsigned /*flags*/) {}
void __tsan_mutex_post_signal(void* /*mutex*/, unsigned /*flags*/) {}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
