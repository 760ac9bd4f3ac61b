#include "check/program/buffers.hpp"
#include "check/program/host.hpp"
#include "check/thread.hpp"

#include <condition_variable>
#include <pthread.h>
#include <semaphore.h>

// What orders the host's threads, beside atomics. The linker sends the calls here, and check.cmake lists them.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

bool isOnHost() { return quietPages != nullptr && watched == nullptr; }

void pass(void const* object, bool releases) {
    if (!isOnHost()) return;
    Hidden const hidden;
    if (!hidden) return;
    int const error = errno;
    {
        OnHost const self{hidden};
        HeldClock const clock{object};
        if (releases) raiseTo(clock.times, self.release());
        else self.actor.learn(clock.times);
    }
    errno = error;
}

void release(void const* object) { pass(object, true); }
void acquire(void const* object) { pass(object, false); }

int acquireIfZero(int status, void const* object) {
    if (status == 0) acquire(object);
    return status;
}

struct Start {
    std::function<void()> prepare;
    void* (*function)(void*);
    void* argument;
};

struct Once {
    pthread_once_t* control;
    void (*function)();
};
constinit thread_local Once once{};

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
#define CRIA_WRAP(name, parameters, arguments, object) \
    int __real_##name parameters;                      \
    int __wrap_##name parameters { return acquireIfZero(__real_##name arguments, object); }
#define CRIA_TAKES(name) CRIA_WRAP(name, (void* lock), (lock), lock)
#define CRIA_TAKES_BY(name) CRIA_WRAP(name, (void* lock, timespec const* end), (lock, end), lock)
#define CRIA_TAKES_BY_CLOCK(name) \
    CRIA_WRAP(name, (void* lock, clockid_t clock, timespec const* end), (lock, clock, end), lock)
#define CRIA_GIVES(name)            \
    int __real_##name(void* lock);  \
    int __wrap_##name(void* lock) { \
        release(lock);              \
        return __real_##name(lock); \
    }
// These take the object whatever they return.
#define CRIA_GIVES_AND_TAKES(name, parameters, arguments, object) \
    int __real_##name parameters;                                 \
    int __wrap_##name parameters {                                \
        release(object);                                          \
        int const status = __real_##name arguments;               \
        acquire(object);                                          \
        return status;                                            \
    }

extern "C" {

CRIA_TAKES(pthread_mutex_lock)
CRIA_TAKES(pthread_mutex_trylock)
CRIA_TAKES_BY(pthread_mutex_timedlock)
CRIA_TAKES_BY_CLOCK(pthread_mutex_clocklock)
CRIA_GIVES(pthread_mutex_unlock)
CRIA_TAKES(pthread_rwlock_rdlock)
CRIA_TAKES(pthread_rwlock_wrlock)
CRIA_TAKES(pthread_rwlock_tryrdlock)
CRIA_TAKES(pthread_rwlock_trywrlock)
CRIA_TAKES_BY(pthread_rwlock_timedrdlock)
CRIA_TAKES_BY(pthread_rwlock_timedwrlock)
CRIA_TAKES_BY_CLOCK(pthread_rwlock_clockrdlock)
CRIA_TAKES_BY_CLOCK(pthread_rwlock_clockwrlock)
CRIA_GIVES(pthread_rwlock_unlock)
CRIA_TAKES(pthread_spin_lock)
CRIA_TAKES(pthread_spin_trylock)
CRIA_GIVES(pthread_spin_unlock)
CRIA_TAKES(sem_wait)
CRIA_TAKES(sem_trywait)
CRIA_TAKES_BY(sem_timedwait)
CRIA_TAKES_BY_CLOCK(sem_clockwait)
CRIA_GIVES(sem_post)
CRIA_GIVES_AND_TAKES(pthread_barrier_wait, (void* barrier), (barrier), barrier)
CRIA_GIVES_AND_TAKES(pthread_cond_wait, (void* condition, void* mutex), (condition, mutex), mutex)
CRIA_GIVES_AND_TAKES(pthread_cond_timedwait, (void* condition, void* mutex, timespec const* end),
                     (condition, mutex, end), mutex)
CRIA_GIVES_AND_TAKES(pthread_cond_clockwait, (void* condition, void* mutex, clockid_t clock, timespec const* end),
                     (condition, mutex, clock, end), mutex)
// On Linux a thread's handle is an address.
CRIA_WRAP(pthread_join, (void* thread, void** result), (thread, result), thread)
CRIA_WRAP(pthread_tryjoin_np, (void* thread, void** result), (thread, result), thread)
CRIA_WRAP(pthread_timedjoin_np, (void* thread, void** result, timespec const* end), (thread, result, end), thread)
CRIA_WRAP(pthread_clockjoin_np, (void* thread, void** result, clockid_t clock, timespec const* end),
          (thread, result, clock, end), thread)

int __real_pthread_create(pthread_t* thread, pthread_attr_t const* attributes, void* (*function)(void*),
                          void* argument);
int __wrap_pthread_create(pthread_t* thread, pthread_attr_t const* attributes, void* (*function)(void*),
                          void* argument) {
    if (!isOnHost()) return __real_pthread_create(thread, attributes, function, argument);
    auto* const start = new Start{prepareThread(), function, argument};
    auto const run = [](void* given) {
        std::unique_ptr<Start> const own{static_cast<Start*>(given)};
        own->prepare();
        return own->function(own->argument);
    };
    int const status = __real_pthread_create(thread, attributes, run, start);
    if (status != 0) delete start;
    return status;
}

int __real_pthread_once(pthread_once_t* control, void (*function)());
int __wrap_pthread_once(pthread_once_t* control, void (*function)()) {
    once = {control, function};
    auto const run = [] {
        Once const own = once;
        own.function();
        release(own.control);
    };
    return acquireIfZero(__real_pthread_once(control, run), control);
}

// A function's static variable.
CRIA_TAKES(__cxa_guard_acquire)
void __real___cxa_guard_release(void* guard);
void __wrap___cxa_guard_release(void* guard) {
    release(guard);
    __real___cxa_guard_release(guard);
}

// libstdc++ makes these calls of the C library itself, out of the linker's reach.
#if defined(__GLIBCXX__)
#define CRIA_START _ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE
#define CRIA_JOIN _ZNSt6thread4joinEv
#define CRIA_WAIT _ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE
#define CRIA_PASTE(prefix, name) prefix##name
#define CRIA_REAL(name) CRIA_PASTE(__real_, name)
#define CRIA_OURS(name) CRIA_PASTE(__wrap_, name)

void CRIA_REAL(CRIA_START)(std::thread* thread, std::thread::_State_ptr state, void (*depend)());
void CRIA_OURS(CRIA_START)(std::thread* thread, std::thread::_State_ptr state, void (*depend)()) {
    struct Prepared final : std::thread::_State {
        explicit Prepared(std::thread::_State_ptr given) : inner{std::move(given)} {}
        void _M_run() override {
            prepare();
            inner->_M_run();
        }
        std::thread::_State_ptr inner;
        std::function<void()> prepare = prepareThread();
    };
    if (isOnHost()) state = std::make_unique<Prepared>(std::move(state));
    CRIA_REAL(CRIA_START)(thread, std::move(state), depend);
}

void CRIA_REAL(CRIA_JOIN)(std::thread* thread);
void CRIA_OURS(CRIA_JOIN)(std::thread* thread) {
    auto const* const handle = reinterpret_cast<void const*>(thread->native_handle());
    CRIA_REAL(CRIA_JOIN)(thread);
    acquire(handle);
}

void CRIA_REAL(CRIA_WAIT)(std::condition_variable* condition, std::unique_lock<std::mutex>& lock);
void CRIA_OURS(CRIA_WAIT)(std::condition_variable* condition, std::unique_lock<std::mutex>& lock) {
    release(lock.mutex());
    CRIA_REAL(CRIA_WAIT)(condition, lock);
    acquire(lock.mutex());
}
#endif

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
