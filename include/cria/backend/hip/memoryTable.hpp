#pragma once

#include <cria/backend/hip/primitives.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables {

// The compiler picks each architecture's cache bits for a non-temporal access.
template <class Target>
struct BuiltinMemory<Streaming, Target> : Builtin {
    using Quad = std::uint32_t __attribute__((ext_vector_type(4)));
    template <class Word>
    using Native = std::conditional_t<sizeof(Word) == 16, Quad, Word>;

    static CRIA_DETAIL_ACC bool reaches(Acc const& /*acc*/, void const* /*word*/) { return true; }

    template <class Word>
    static CRIA_DETAIL_ACC Word load(Word const* from) {
        using Aliasing __attribute__((may_alias)) = Native<Word>;
        return bitCast<Word>(__builtin_nontemporal_load(reinterpret_cast<Aliasing const*>(from)));
    }

    template <class Word>
    static CRIA_DETAIL_ACC void store(Word* to, Word word) {
        using Aliasing __attribute__((may_alias)) = Native<Word>;
        __builtin_nontemporal_store(bitCast<Native<Word>>(word), reinterpret_cast<Aliasing*>(to));
    }
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::tables
