#pragma once

#include <cria/backend/cuda/ptxAtomic.hpp>

// NVIDIA's builtin atomics, from the `atom`, `ld` and `st` pages of the PTX ISA.
namespace cria::detail {

// Two's complement: one unsigned instruction serves every 32- and 64-bit integer, under each of its names.
template <class Op, class T, class Scope, Memory Where, class Target>
struct BuiltinAtomic<Op, T, Scope, Where, Target,
                     When<isWord<T> && (isBitwise<Op> || isOneOf<Op, operation::Add, operation::Exch, operation::Cas>)>>
    : backend::PtxAtomic<Op, Scope, Where> {};

// Min and max exist for integers only.
template <class Op, class T, class Scope, Memory Where, class Target>
struct BuiltinAtomic<Op, T, Scope, Where, Target, When<isWordInteger<T> && isExtreme<Op>>>
    : backend::PtxAtomic<Op, Scope, Where> {};

// The wrapping counters are 32-bit and unsigned.
template <class Op, class Scope, Memory Where, class Target>
struct BuiltinAtomic<Op, std::uint32_t, Scope, Where, Target, When<isOneOf<Op, operation::Inc, operation::Dec>>>
    : backend::PtxAtomic<Op, Scope, Where> {};

// Loads and stores have every width up to 64 bits.
template <class Op, class T, class Scope, Memory Where, class Target>
struct BuiltinAtomic<Op, T, Scope, Where, Target, When<isAccess<Op> && Integer<T>>>
    : backend::PtxAtomic<Op, Scope, Where> {};

// 128 bits came with Hopper.
template <class Op, class Scope, Memory Where, class Target>
struct BuiltinAtomic<
    Op, Bits128, Scope, Where, Target,
    When<(isAccess<Op> || isOneOf<Op, operation::Exch, operation::Cas>) && Target::provides(target::sm90)>>
    : backend::PtxAtomic<Op, Scope, Where> {};

// Floating add, by the first architecture that has it.
template <class T, class Scope, Memory Where, class Target>
struct BuiltinAtomic<
    operation::Add, T, Scope, Where, Target,
    When<std::is_same_v<T, float> || (isOneOf<T, double, Pack<Half, 2>> && Target::provides(target::sm60)) ||
         (std::is_same_v<T, Half> && Target::provides(target::sm70)) ||
         (isOneOf<T, BFloat16, Pack<BFloat16, 2>> && Target::provides(target::sm90))>>
    : backend::PtxAtomic<operation::Add, Scope, Where> {};

// Hopper adds vectors of 8 and 16 bytes, in global memory only.
template <class T, class Scope, Memory Where, class Target>
struct BuiltinAtomic<operation::Add, T, Scope, Where, Target,
                     When<isOneOf<T, Pack<float, 2>, Pack<float, 4>, Pack<Half, 4>, Pack<Half, 8>, Pack<BFloat16, 4>,
                                  Pack<BFloat16, 8>> &&
                          Where != Memory::shared && Target::provides(target::sm90)>>
    : backend::PtxAtomic<operation::Add, Scope, Where> {};

// The assembler turns a 16-bit add into a plain CAS loop. In global memory that collapses under contention.
template <class T, class Scope, Memory Where, class Target>
struct SwitchedOff<operation::Add, T, Scope, Where, Target, When<isOneOf<T, Half, BFloat16> && Where != Memory::shared>>
    : std::true_type {};

} // namespace cria::detail
