// A stencil along every dimension, in one to four of them, beside the loop nest in OpenMP.
#include "compare.hpp"

namespace bench {
namespace {

/// Fewer dimensions are the last of the four.
void relaxByHand(float* out, float const* in, Vec<4, int> extents, int dim) {
    int const columns = extents[3], plane = extents[2] * columns, cube = extents[1] * plane;
    int const rows = extents[2], planes = extents[1], cubes = extents[0];
    if (dim == 1) {
#pragma omp parallel for simd
        for (int x = 1; x < columns - 1; ++x) out[x] = in[x - 1] + in[x + 1];
    } else if (dim == 2) {
#pragma omp parallel for
        for (int y = 1; y < rows - 1; ++y) {
#pragma omp simd
            for (int i = y * columns + 1; i < (y + 1) * columns - 1; ++i)
                out[i] = (in[i - columns] + in[i + columns]) + (in[i - 1] + in[i + 1]);
        }
    } else if (dim == 3) {
#pragma omp parallel for collapse(2)
        for (int z = 1; z < planes - 1; ++z) {
            for (int y = 1; y < rows - 1; ++y) {
                int const row = z * plane + y * columns;
#pragma omp simd
                for (int i = row + 1; i < row + columns - 1; ++i)
                    out[i] =
                        (in[i - plane] + in[i + plane]) + (in[i - columns] + in[i + columns]) + (in[i - 1] + in[i + 1]);
            }
        }
    } else {
#pragma omp parallel for collapse(3)
        for (int w = 1; w < cubes - 1; ++w) {
            for (int z = 1; z < planes - 1; ++z) {
                for (int y = 1; y < rows - 1; ++y) {
                    int const row = w * cube + z * plane + y * columns;
#pragma omp simd
                    for (int i = row + 1; i < row + columns - 1; ++i)
                        out[i] = (in[i - cube] + in[i + cube]) + (in[i - plane] + in[i + plane]) +
                                 (in[i - columns] + in[i + columns]) + (in[i - 1] + in[i + 1]);
                }
            }
        }
    }
}

template <std::size_t Dim>
auto relaxation(View<float, Dim, int> out, View<float const, Dim, int> in) {
    if constexpr (Dim == 1) {
        return [=](int x) { out(x) = in(x - 1) + in(x + 1); };
    } else if constexpr (Dim == 2) {
        return [=](int y, int x) { out(y, x) = (in(y - 1, x) + in(y + 1, x)) + (in(y, x - 1) + in(y, x + 1)); };
    } else if constexpr (Dim == 3) {
        return [=](int z, int y, int x) {
            out(z, y, x) = (in(z - 1, y, x) + in(z + 1, y, x)) + (in(z, y - 1, x) + in(z, y + 1, x)) +
                           (in(z, y, x - 1) + in(z, y, x + 1));
        };
    } else {
        return [=](int w, int z, int y, int x) {
            out(w, z, y, x) = (in(w - 1, z, y, x) + in(w + 1, z, y, x)) + (in(w, z - 1, y, x) + in(w, z + 1, y, x)) +
                              (in(w, z, y - 1, x) + in(w, z, y + 1, x)) + (in(w, z, y, x - 1) + in(w, z, y, x + 1));
        };
    }
}

template <bool Covers, std::size_t Dim>
void relax(Queue const& queue, View<float, Dim, int> out, View<float const, Dim, int> in) {
    IndexBox const inner{Vec<Dim, int>::all(1), out.extents() - 1};
    auto const body = relaxation(out, in);
    if constexpr (!Covers) {
        algo::forEach(queue, inner, body);
    } else {
        queue.enqueue(onHost::cover(inner), [=](Acc const& acc) {
            for (auto const at : onAcc::makeIdxMap(acc, worker::threadsInGrid, inner)) {
                if constexpr (Dim == 1) body(at);
                else if constexpr (Dim == 2) body(at[0], at[1]);
                else body(at[0], at[1], at[2]);
            }
        });
    }
}

template <bool Covers, std::size_t Dim>
void compareLoop(Vec<Dim, int> extents) {
    std::string const shape = std::to_string(Dim) + " dimensions, rows of " + std::to_string(extents[Dim - 1] - 2);
    compare((Covers ? "cpu/cover/" : "cpu/forEach/") + shape, 0.95, [=](Queue const& queue) {
        auto const size = static_cast<std::size_t>(extents.product());
        auto const ours = randomBuffer<float>(queue, size, 9), theirs = randomBuffer<float>(queue, size, 9);
        auto const in = randomBuffer<float>(queue, size, 100);
        auto four = Vec<4, int>::all(1);
        for (std::size_t d = 0; d < Dim; ++d) four[4 - Dim + d] = extents[d];
        // As a host function, so that both sides use one OpenMP team.
        auto const byHand = [=] { queue.enqueueHost([=] { relaxByHand(theirs.data(), in.data(), four, Dim); }); };
        return Contest{8e-9 * static_cast<double>(size),
                       "GB/s",
                       onQueue(queue, [=] { relax<Covers, Dim>(queue, {ours.data(), extents}, {in.data(), extents}); }),
                       {{"OpenMP", onQueue(queue, byHand)}},
                       41,
                       sameContents(queue, ours, theirs)};
    });
}

template <bool Covers>
void compareLoops() {
    compareLoop<Covers>(Vec{16'000'002});
    compareLoop<Covers>(Vec{4000, 4002});
    compareLoop<Covers>(Vec{3'000'000, 5});
    compareLoop<Covers>(Vec{250, 250, 252});
    compareLoop<Covers>(Vec{500, 500, 66});
}

Cases const cases{[] {
    compareLoops<false>();
    compareLoop<false>(Vec{40, 50, 60, 130});
    compareLoops<true>();
}};

} // namespace
} // namespace bench
