#include "common/copyPlan.hpp"

#include "common/fail.hpp"

#include <algorithm>
#include <cstring>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

CopyPlan::CopyPlan(Elements const& target, Elements const& source, std::size_t elementBytes)
    : to{static_cast<char*>(const_cast<void*>(target.data))}, from{static_cast<char const*>(source.data)},
      rowBytes{elementBytes} {
    auto const signedSize = [](std::size_t size) { return static_cast<std::ptrdiff_t>(size); };
    for (std::size_t d = target.dim; d-- > 0;) {
        Dimension const next{target.extents[d], signedSize(target.strides[d] * elementBytes),
                             signedSize(source.strides[d] * elementBytes)};
        auto const continues = [&](Dimension last) {
            return next.toPitch == signedSize(last.count) * last.toPitch &&
                   next.fromPitch == signedSize(last.count) * last.fromPitch;
        };
        if (next.count == 1) continue;
        if (dimensions.empty() && continues({rowBytes, 1, 1})) rowBytes *= next.count;
        else if (!dimensions.empty() && continues(dimensions.back())) dimensions.back().count *= next.count;
        else dimensions.push_back(next);
    }
    dimensions.resize(std::max<std::size_t>(dimensions.size(), volume));
}

void CopyPlan::runOnHost(std::size_t share, std::size_t shares) const {
    CopyPlan own = *this;
    auto const slowest =
        std::find_if(own.dimensions.rbegin(), own.dimensions.rend(), [](Dimension d) { return d.count > 1; });
    Dimension inRow{rowBytes, 1, 1};
    Dimension& split = slowest != own.dimensions.rend() ? *slowest : inRow;
    std::size_t const first = split.count * share / shares;
    split.count = split.count * (share + 1) / shares - first;
    own.to += static_cast<std::ptrdiff_t>(first) * split.toPitch;
    own.from += static_cast<std::ptrdiff_t>(first) * split.fromPitch;
    own.forEach(row, [&](char* target, char const* source) { std::memmove(target, source, inRow.count); });
}

std::size_t CopyPlan::bytes() const {
    std::size_t total = rowBytes;
    for (Dimension const& dimension : dimensions) total *= dimension.count;
    return total;
}

void refuseShapes(Elements const& to, Elements const& from) {
    fail("memcpy: the destination has ", describe(to.extents, to.dim), " elements, but the source has ",
         describe(from.extents, from.dim));
}

bool needsCopy(Elements const& to, Elements const& from, std::size_t elementBytes) {
    if (to.data == nullptr || from.data == nullptr)
        fail("memcpy: a View of ", describe(to.extents, to.dim), " elements has a null pointer");
    bool same = to.data == from.data;
    for (std::size_t d = 0; d < to.dim; ++d) same = same && (to.extents[d] == 1 || to.strides[d] == from.strides[d]);
    if (!same && overlap(to, from, elementBytes))
        fail("memcpy: the destination and the source, of ", describe(to.extents, to.dim),
             " elements, overlap; copy through a third buffer");
    return !same;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
