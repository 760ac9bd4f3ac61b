#include <cria/backend/runtime.hpp>
#include <cria/backend/tuning.hpp>

#include <algorithm>
#include <bit>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {
namespace {

// What CUDA allows the slower dimensions of a grid, and the slowest of a block.
constexpr std::size_t mostSlowBlocks = 65535, mostPlanes = 64;
/// So that a kernel's own arithmetic needs only 32 bits.
constexpr std::size_t mostIndices = std::size_t{1} << 31;

/// The length of the fewest equal parts of `extent` that are no longer than `most`.
std::size_t evenPart(std::size_t extent, std::size_t most) {
    return extent <= most ? extent : ceilDiv(extent, ceilDiv(extent, most));
}

Vec<3> threadsOver(Vec<3> extents, std::size_t warp, TileSizes sizes) {
    auto const part = [&](std::size_t extent, std::size_t most) {
        return sizes.wholeBlocks ? std::bit_ceil(evenPart(extent, most)) : evenPart(extent, most);
    };
    // A short row ends where the next one starts, in the same warp. A long one is cut between warps.
    auto const rowPart = [&](std::size_t most) {
        std::size_t const length = part(extents[2], most);
        return length >= extents[2] ? length : std::min(ceilDiv(length, warp) * warp, most);
    };
    std::size_t x = rowPart(std::min(sizes.width, sizes.threads));
    std::size_t const mostIdle = extents[2] / tables::Tuned<tables::tuning::Loop>::threadsForOneIdle;
    while (x > warp && x < extents[2] && ceilDiv(extents[2], x) * x > extents[2] + mostIdle) x = std::bit_floor(x - 1);
    std::size_t const y = part(extents[1], sizes.threads / x);
    std::size_t const z = part(extents[0], std::min(sizes.threads / (x * y), mostPlanes));
    std::size_t const room = sizes.threads / (y * z);
    return {z, y, sizes.wholeBlocks ? room : room < 2 * x ? x : rowPart(room)};
}

} // namespace

Tiling tilingOf(std::size_t const* extents, std::size_t dim, onHost::DeviceProperties const& device, TileSizes sizes) {
    std::size_t const axes = std::min<std::size_t>(dim, 3), walked = dim - axes;
    std::size_t slower = 1, faster = 1;
    for (std::size_t d = 0; d < walked; ++d) slower *= extents[d];
    for (std::size_t d = walked + 1; d < dim; ++d) faster *= extents[d];
    std::size_t const size = slower * extents[walked] * faster;

    // Where less than a warp lies across them, a thread's adjacent items would keep the lanes' apart.
    std::uint32_t items = dim == 1 || faster >= device.warpSize ? sizes.items : 1;
    while (items > 1 && size < device.multiprocessors * sizes.threadsPerMultiprocessor * items) items /= 2;
    auto spanned = Vec<3>::all(1);
    for (std::size_t axis = 1; axis < axes; ++axis) spanned[3 - axes + axis] = extents[walked + axis];
    spanned[3 - axes] = slower * ceilDiv(extents[walked], items);

    Vec<3> const threads = dim == 1 ? Vec<3>{1, 1, sizes.threads} : threadsOver(spanned, device.warpSize, sizes);
    Tiling tiling{ceilDiv(spanned, threads), threads, items, dim};
    if (size > mostIndices || tiling.blocks[0] > mostSlowBlocks)
        tiling.dimensionToSplit = static_cast<std::size_t>(
            std::find_if(extents, extents + dim, [](std::size_t extent) { return extent > 1; }) - extents);
    else if (tiling.blocks[1] > mostSlowBlocks) tiling.dimensionToSplit = dim - 2;
    return tiling;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
