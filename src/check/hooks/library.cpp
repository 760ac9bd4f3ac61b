#include "check/hooks/access.hpp"

#include <cstring>

// The C library's functions that go through a pointer. The linker sends their calls here, and check.cmake lists them.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

/// Reads up to the byte for which `stops` holds, as the function will. Each is checked before it is looked at.
template <class Stops>
std::size_t scan(void const* start, std::size_t most, void const* caller, Stops stops) {
    std::size_t length = 0;
    for (auto const* const bytes = static_cast<unsigned char const*>(start); length < most; ++length) {
        onAccess<Action::read>(bytes + length, 1, caller);
        if (stops(bytes[length], length)) break;
    }
    return length;
}

bool isFollowed(void const* address) { return watched != nullptr || !isQuiet(address); }

void readUpTo(int wanted, void const* start, std::size_t most, void const* caller, bool isText) {
    if (!isFollowed(start)) return;
    scan(start, most, caller, [&](unsigned char byte, std::size_t /*at*/) {
        return byte == static_cast<unsigned char>(wanted) || (isText && byte == 0);
    });
}

void readText(char const* text, std::size_t most, void const* caller) { readUpTo(0, text, most, caller, true); }

void compareTexts(char const* a, char const* b, std::size_t most, void const* caller) {
    if (!isFollowed(a) && !isFollowed(b)) return;
    scan(a, most, caller, [&](unsigned char byte, std::size_t at) {
        onAccess<Action::read>(b + at, 1, caller);
        return byte == 0 || byte != static_cast<unsigned char>(b[at]);
    });
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
#define CRIA_WRAP(Result, name, parameters, arguments, ...) \
    Result __real_##name parameters;                        \
    Result __wrap_##name parameters {                       \
        __VA_ARGS__;                                        \
        return __real_##name arguments;                     \
    }
#define CRIA_READS(address, bytes) onAccess<Action::read>(address, bytes, CRIA_CALLER)
#define CRIA_WRITES(address, bytes) onAccess<Action::write>(address, bytes, CRIA_CALLER)

#define CRIA_WRAP_COPY(name)                                                                   \
    CRIA_WRAP(void*, name, (void* to, void const* from, std::size_t bytes), (to, from, bytes), \
              CRIA_READS(from, bytes), CRIA_WRITES(to, bytes))
#define CRIA_WRAP_COMPARE(name)                                                                                  \
    CRIA_WRAP(int, name, (void const* a, void const* b, std::size_t bytes), (a, b, bytes), CRIA_READS(a, bytes), \
              CRIA_READS(b, bytes))
#define CRIA_WRAP_TEXT_COPY(name, end)                                                                      \
    CRIA_WRAP(char*, name, (char* to, char const* from), (to, from), readText(from, SIZE_MAX, CRIA_CALLER), \
              CRIA_WRITES(end, __real_strlen(from) + 1))
#define CRIA_WRAP_MATH(T, suffix)                                                                                 \
    CRIA_WRAP(T, frexp##suffix, (T x, int* power), (x, power), CRIA_WRITES(power, sizeof(int)))                   \
    CRIA_WRAP(T, modf##suffix, (T x, T * whole), (x, whole), CRIA_WRITES(whole, sizeof(T)))                       \
    CRIA_WRAP(T, remquo##suffix, (T x, T y, int* quotient), (x, y, quotient), CRIA_WRITES(quotient, sizeof(int))) \
    CRIA_WRAP(void, sincos##suffix, (T x, T * sine, T * cosine), (x, sine, cosine), CRIA_WRITES(sine, sizeof(T)), \
              CRIA_WRITES(cosine, sizeof(T)))

extern "C" {

CRIA_WRAP_COPY(memmove)
CRIA_WRAP_COPY(mempcpy)
CRIA_WRAP(void*, memset, (void* to, int value, std::size_t bytes), (to, value, bytes), CRIA_WRITES(to, bytes))
CRIA_WRAP_COMPARE(memcmp)
CRIA_WRAP_COMPARE(bcmp)
CRIA_WRAP(void*, memchr, (void const* in, int byte, std::size_t most), (in, byte, most),
          readUpTo(byte, in, most, CRIA_CALLER, false))
CRIA_WRAP(char*, strchr, (char const* in, int byte), (in, byte), readUpTo(byte, in, SIZE_MAX, CRIA_CALLER, true))
CRIA_WRAP(std::size_t, strlen, (char const* text), (text), readText(text, SIZE_MAX, CRIA_CALLER))
CRIA_WRAP(std::size_t, strnlen, (char const* text, std::size_t most), (text, most), readText(text, most, CRIA_CALLER))
CRIA_WRAP(int, strcmp, (char const* a, char const* b), (a, b), compareTexts(a, b, SIZE_MAX, CRIA_CALLER))
CRIA_WRAP(int, strncmp, (char const* a, char const* b, std::size_t most), (a, b, most),
          compareTexts(a, b, most, CRIA_CALLER))
CRIA_WRAP_TEXT_COPY(strcpy, to)
CRIA_WRAP_TEXT_COPY(stpcpy, to)
CRIA_WRAP_TEXT_COPY(strcat, (readText(to, SIZE_MAX, CRIA_CALLER), to + __real_strlen(to)))
CRIA_WRAP(char*, strncpy, (char* to, char const* from, std::size_t bytes), (to, from, bytes),
          readText(from, bytes, CRIA_CALLER), CRIA_WRITES(to, bytes))
CRIA_WRAP_MATH(float, f)
CRIA_WRAP_MATH(double, )
CRIA_WRAP_MATH(long double, l)

// clang calls the last three.
[[gnu::alias("__wrap_memmove")]] void* __wrap_memcpy(void* to, void const* from, std::size_t bytes);
[[gnu::alias("__wrap_memmove")]] void* __tsan_memcpy(void* to, void const* from, std::size_t bytes);
[[gnu::alias("__wrap_memmove")]] void* __tsan_memmove(void* to, void const* from, std::size_t bytes);
[[gnu::alias("__wrap_memset")]] void* __tsan_memset(void* to, int value, std::size_t bytes);

void criaDetailLoadReadOnly(void* to, void const* from, std::size_t bytes) {
    if (watched != nullptr) readOnlyAccess(from, bytes, CRIA_CALLER);
    else CRIA_READS(from, bytes);
    __real_memmove(to, from, bytes);
}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
