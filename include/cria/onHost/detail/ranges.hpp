#pragma once

#include <cria/backend/box.hpp>
#include <cria/backend/runtime.hpp>
#include <cria/core/indexBox.hpp>

// The sizes and ranges that users give, checked.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::host {

template <std::size_t Dim, class Idx>
Vec<Dim> checkedExtents(Call const& call, Vec<Dim, Idx> extents) {
    for (std::size_t d = 0; d < Dim; ++d)
        if (isNegative(extents[d])) refuseNegative(call, static_cast<long long>(extents[d]));
    return extents;
}

template <Integer Value>
Vec<1> checkedExtents(Call const& call, Value extent) {
    return checkedExtents(call, Vec<1, Value>{extent});
}

template <std::size_t Dim>
std::size_t checkedCount(Call const& call, Vec<Dim> const& extents, std::size_t elementBytes) {
    return checkedProduct(call, &extents.template get<0>(), Dim, elementBytes);
}

template <std::size_t Dim>
std::size_t checkedCount(Call const& call, Vec<Dim> const& extents) {
    return Dim == 1 ? extents[0] : checkedCount(call, extents, 1);
}

/// Slower dimensions merge, or are added.
template <std::size_t Dim, class Idx>
Vec<3> inThreeDimensions(Vec<Dim, Idx> extents) {
    auto result = Vec<3>::all(1);
    for (std::size_t d = 0; d < Dim; ++d) result[d + 3 < Dim ? 0 : d + 3 - Dim] *= static_cast<std::size_t>(extents[d]);
    return result;
}

template <std::size_t Dim, class Idx>
Box<Dim, Idx> boxOf(Call const& call, Vec<Dim, Idx> extents) {
    // Vec{-5, 5u} is unsigned. Nobody means a box with a side just short of 2^32.
    if constexpr (Dim > 1 && std::is_same_v<Idx, std::uint32_t>) {
        for (std::size_t d = 0; d < Dim; ++d)
            if (extents[d] > ~0U << 20) refuseNegative(call, static_cast<std::int32_t>(extents[d]));
    }
    checkedCount(call, checkedExtents(call, extents));
    return {{}, extents};
}

template <Integer Idx>
Box<1, Idx> boxOf(Call const& call, Idx extent) {
    return boxOf(call, Vec<1, Idx>{extent});
}

template <std::size_t Dim, class Idx>
Box<Dim, Idx> boxOf(Call const& call, IndexBox<Dim, Idx> range) {
    Vec<Dim, Idx> const extents = IndexBox<Dim, Idx>{range.lower, range.upper}.extents(); // its bounds may have changed
    checkedCount(call, Vec<Dim>{extents});
    return {range.lower, extents};
}

/// For a loop that would take every index. `size() - 1` of nothing is no such range.
template <class Range>
auto countedBoxOf(Call const& call, Range const& range) {
    auto const box = boxOf(call, range);
    if constexpr (decltype(box.extents)::dim == 1) checkedCount(call, Vec<1>{box.extents}, 1);
    return box;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::host
