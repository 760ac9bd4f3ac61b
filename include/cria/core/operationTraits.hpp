#pragma once

#include <cria/core/operation.hpp>

// What the library may assume of an operation, beyond that it is associative.
namespace cria::detail {

template <class Op>
inline constexpr bool isBitwise = isOneOf<Op, operation::And, operation::Or, operation::Xor>;
template <class Op>
inline constexpr bool isExtreme = isOneOf<Op, operation::Min, operation::Max>;

template <class T>
concept Number = Integer<T> || Floating<T>;

/// Of a user's operation, nothing. A row that has an identity also has `identity()`.
template <class Op, class T>
struct OperationTraits {
    static constexpr bool commutes = false, hasIdentity = false;
};

template <class Op, Number T>
    requires isBitwise<Op> || isExtreme<Op> || isOneOf<Op, operation::Add, operation::Mul>
struct OperationTraits<Op, T> {
    static constexpr bool commutes = true, hasIdentity = true;

    static CRIA_DETAIL_HOST_ACC constexpr T identity() {
        constexpr auto ones = static_cast<Bits<T>>(~std::uint64_t{0});
        constexpr Bits<T> lowest = std::is_signed_v<T> ? signBit<T> : 0;
        if constexpr (std::is_same_v<Op, operation::Mul>) return static_cast<T>(1);
        else if constexpr (Floating<T>) return bitCast<T>(Bits<T>{isExtreme<Op> ? ones : signBit<T>}); // NaN and -0
        else if constexpr (std::is_same_v<Op, operation::Max>) return bitCast<T>(lowest);
        else if constexpr (std::is_same_v<Op, operation::Min>) return bitCast<T>(static_cast<Bits<T>>(ones ^ lowest));
        else return bitCast<T>(std::is_same_v<Op, operation::And> ? ones : Bits<T>{0});
    }
};

template <class Op, class T>
inline constexpr bool hasIdentity = OperationTraits<Op, T>::hasIdentity;

/// Whether every thread may start a total of its own, and take any of the items.
template <class Op, class T>
inline constexpr bool takesAnyOrder = OperationTraits<Op, T>::commutes && hasIdentity<Op, T>;

template <class Op, class T>
CRIA_DETAIL_HOST_ACC constexpr T identityOf() {
    return OperationTraits<Op, T>::identity();
}

/// Whether no grouping of the items can change a bit of the result.
template <class Op, class T>
inline constexpr bool isExact = std::is_integral_v<T> || isExtreme<Op>;

/// False where the library knows better than to take the caller's word for it.
template <class Op>
inline constexpr bool mayBeAssociative = !isOneOf<Op, operation::Sub, operation::Inc, operation::Dec>;

template <class Op>
inline constexpr bool keepsBools = isBitwise<Op> || isExtreme<Op> || std::is_same_v<Op, operation::Mul>;

template <class Op, class Item, class Init>
inline constexpr bool isWiderNumber = std::is_same_v<Item, bool> ? Number<Init> && !keepsBools<Op>
                                      : Integer<Item> ? Floating<Init> || (Integer<Init> && sizeof(Init) > sizeof(Item))
                                                      : Floating<Item> && Floating<Init> && sizeof(Init) > sizeof(Item);

/// What a reduction gives: the items' type, unless the initial value's is a wider number.
template <class Op, class Item, class Init>
using Reduced = std::conditional_t<isWiderNumber<Op, Item, Init>, Init, Item>;

/// The type in which Op combines Items into a Result. A floating sum or product is rounded to that only at the end.
template <class Op, class Item, class Result = Item>
using Working =
    std::conditional_t<isOneOf<Op, operation::Add, operation::Mul> && Floating<Result>,
                       std::conditional_t<std::is_integral_v<Item> || isOneOf<double, Item, Result>, double, float>,
                       Result>;

/// The type for a sum of any length in one variable. A float would stop growing at 2^24 terms.
template <class Op, class T>
struct LongTotal {
    using Type = T;
};
template <Floating T>
struct LongTotal<operation::Add, T> {
    using Type = double;
};

} // namespace cria::detail
