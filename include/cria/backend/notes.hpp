#pragma once

#include <cria/backend/acc.hpp>
#include <cria/backend/tables.hpp>

#if defined(CRIA_BACKEND_CHECK)
#include <source_location>
#include <string_view>
#endif

// What only the check backend wants to know. Elsewhere these notes are nothing.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

/// Whether every GPU makes a compare-and-swap loop of it, in global memory.
template <class Op, class T>
inline constexpr bool isAlwaysEmulated =
    isOneOf<Op, operation::Mul, tables::Update> || (sizeof(T) < 4 && !isBitwise<Op> && !tables::isAccess<Op>) ||
    (isOneOf<Op, operation::Inc, operation::Dec> && (std::is_signed_v<T> || sizeof(T) != 4));

#if defined(CRIA_BACKEND_CHECK)

/// Whether the driver takes strided copies too, in order to follow unwritten bytes through them.
inline constexpr bool followsCopies = true;

namespace check {

struct ElementType {
    std::size_t bytes = 1;
    void (*clearPadding)(void* element) = nullptr;
    bool (*storesByReading)(void* element) = nullptr;
};

/// For __builtin_dump_struct, which prints a bit-field's width.
struct BitFieldFinder {
    void operator()(std::string_view format, auto const&... /*values*/) {
        found |= format.find(": %zu") != format.npos;
    }
    bool found = false;
};

struct AtomicFacts {
    bool isEmulated, couldCombine;
};

void describeBuffer(void const* data, ElementType element, std::size_t const* extents, std::size_t dim);
CRIA_DETAIL_SITE void describeAtomic(void const* cell, AtomicFacts facts);
void describeCall(std::source_location call);
/// Gives true, for a static initialiser.
bool describeVariable(void const* data, std::size_t bytes);

} // namespace check

template <class T, std::size_t Dim>
void noteBuffer(T const* data, Vec<Dim> const& extents) {
    check::ElementType element{sizeof(T)};
    if constexpr (!std::is_scalar_v<T> && !std::has_unique_object_representations_v<T>) {
#if defined(__clang__)
        // Any byte may be padding, for all that clang tells.
        element.clearPadding = [](void* model) { __builtin_memset(model, 0, sizeof(T)); };
#else
        element.clearPadding = [](void* model) { __builtin_clear_padding(static_cast<std::remove_cv_t<T>*>(model)); };
#endif
    }
#if defined(__clang__)
    // It stores a bit-field by reading its neighbours.
    // NOLINTBEGIN(readability-redundant-parentheses): the builtin's own
    if constexpr (requires(T const* model, check::BitFieldFinder finder) { __builtin_dump_struct(model, finder); })
        element.storesByReading = [](void* model) {
            check::BitFieldFinder finder;
            __builtin_dump_struct(static_cast<T const*>(model), finder);
            return finder.found;
        };
    // NOLINTEND(readability-redundant-parentheses)
#endif
    check::describeBuffer(data, element, &extents.template get<0>(), Dim);
}

template <class Op, class T, bool CouldCombine>
CRIA_DETAIL_ACC void noteAtomic(void const* cell) {
    if constexpr (isAlwaysEmulated<Op, T> || CouldCombine)
        check::describeAtomic(cell, {isAlwaysEmulated<Op, T>, CouldCombine});
}

#define CRIA_DETAIL_NOTE_VARIABLE(storage)                \
    [[maybe_unused]] static bool const storage##IsNoted = \
        ::cria::detail::runtime::check::describeVariable(&(storage), sizeof((storage).value));

/// The Acc of a call in which threads meet. It notes the call's column, which debug information does not give.
class AccAtCall {
public:
    AccAtCall(Acc const& acc, std::source_location call = std::source_location::current()) : acc_{acc} {
        check::describeCall(call);
    }
    operator Acc const&() const { return acc_; }

private:
    Acc const& acc_;
};

/// The same as a default argument, for a call that takes no Acc.
struct AtCall {
    AtCall(std::source_location call = std::source_location::current()) { check::describeCall(call); }
};

#else

inline constexpr bool followsCopies = false;

template <class T, std::size_t Dim>
void noteBuffer(T const* /*data*/, Vec<Dim> const& /*extents*/) {}

template <class Op, class T, bool CouldCombine>
CRIA_DETAIL_ACC void noteAtomic(void const* /*cell*/) {}

#define CRIA_DETAIL_NOTE_VARIABLE(storage)

using AccAtCall = Acc const&;
struct AtCall {};

#endif

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
