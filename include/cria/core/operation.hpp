#pragma once

#include <cria/core/floating.hpp>
#include <cria/core/pack.hpp>

/// Tags for atomics, and binary functions for reductions and scans. Integers wrap.
namespace cria::operation {

struct Add {
    template <class T>
    CRIA_FN_HOST_ACC constexpr T operator()(T a, T b) const {
        if constexpr (detail::Integer<T>) {
            return static_cast<T>(static_cast<detail::Wrapping<T>>(a) + static_cast<detail::Wrapping<T>>(b));
        } else if constexpr (detail::isPack<T>) {
            for (std::size_t i = 0; i < T::size(); ++i) a[i] = (*this)(a[i], b[i]);
            return a;
        } else {
            if constexpr (std::is_same_v<T, Half>) {
                std::uint16_t sum = a.bits();
                if (!__builtin_is_constant_evaluated() && detail::hardwareAddHalf(sum, b.bits()))
                    return Half::fromBits(sum);
            }
            return static_cast<T>(a + b);
        }
    }
};

struct Sub {
    template <class T>
    CRIA_FN_HOST_ACC constexpr T operator()(T a, T b) const {
        if constexpr (detail::Integer<T>)
            return static_cast<T>(static_cast<detail::Wrapping<T>>(a) - static_cast<detail::Wrapping<T>>(b));
        else return static_cast<T>(a - b);
    }
};

struct Mul {
    template <class T>
    CRIA_FN_HOST_ACC constexpr T operator()(T a, T b) const {
        if constexpr (detail::Integer<T>)
            return static_cast<T>(static_cast<detail::Wrapping<T>>(a) * static_cast<detail::Wrapping<T>>(b));
        else return static_cast<T>(a * b);
    }
};

struct Min {
    template <class T>
    CRIA_FN_HOST_ACC constexpr T operator()(T a, T b) const {
        return detail::extreme<false>(a, b);
    }
};

struct Max {
    template <class T>
    CRIA_FN_HOST_ACC constexpr T operator()(T a, T b) const {
        return detail::extreme<true>(a, b);
    }
};

struct And {
    template <class T>
    CRIA_FN_HOST_ACC constexpr T operator()(T a, T b) const {
        return static_cast<T>(a & b);
    }
};

struct Or {
    template <class T>
    CRIA_FN_HOST_ACC constexpr T operator()(T a, T b) const {
        return static_cast<T>(a | b);
    }
};

struct Xor {
    template <class T>
    CRIA_FN_HOST_ACC constexpr T operator()(T a, T b) const {
        return static_cast<T>(a ^ b);
    }
};

struct Exch {
    template <class T>
    CRIA_FN_HOST_ACC constexpr T operator()(T /*old*/, T value) const {
        return value;
    }
};

/// Counts up to `limit`, then starts again at 0.
struct Inc {
    template <class T>
    CRIA_FN_HOST_ACC constexpr T operator()(T old, T limit) const {
        return old >= limit ? T{0} : Add{}(old, T{1});
    }
};

/// Counts down to 0, then starts again at `limit`.
struct Dec {
    template <class T>
    CRIA_FN_HOST_ACC constexpr T operator()(T old, T limit) const {
        return old == 0 || old > limit ? limit : Sub{}(old, T{1});
    }
};

// These only name an atomic, for atomicLowering.
struct Cas {};
struct Load {};
struct Store {};

} // namespace cria::operation
