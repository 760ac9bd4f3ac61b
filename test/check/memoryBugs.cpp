#include "programs.hpp"

#include <cstring>

namespace bugs {

constexpr char const* unwritten = "uninitialised global memory";

PROGRAM(SumNeverCleared, unwritten) {
    auto const total = onHost::alloc<int>(first, 1); // <
    if (fixed) onHost::fill(first, total, 0);
    forEach(first, n, Count{total});
}

PROGRAM(HaloNeverSet, unwritten) {
    auto const field = onHost::alloc<int>(first, n); // <
    forEach(first, fixed ? IndexBox{0, n} : IndexBox{1, n - 1}, Set{field, 1});
    forEach(first, IndexBox{1, n - 1}, [u = field.readOnly(), out = with.a.view()] CRIA_FN_ACC(int i) {
        out[i] = u[i - 1] + u[i + 1]; // <
    });
}

PROGRAM(BuffersSwappedTooSoon, unwritten) {
    auto next = onHost::alloc<int>(first, n); // <
    auto current = with.a;
    if (!fixed) std::swap(current, next);
    forEach(first, n, Twice{next, current});
}

PROGRAM(ReduceOverAnUnwrittenTail, unwritten) {
    auto const terms = onHost::alloc<int>(first, n); // <
    forEach(first, 256, Set{terms, 1});
    use(algo::reduce(first, terms.subView({0}, {fixed ? 256 : n}), 0)); // <
}

PROGRAM(CopyOfAnUnwrittenTail, unwritten) {
    auto const part = onHost::alloc<int>(first, n);
    forEach(first, n - 1, Set{part, 1});
    onHost::memcpy(first, with.a, part);
    forEach(first, fixed ? n - 1 : n, [in = with.a.view(), out = with.b.view()] CRIA_FN_ACC(int i) {
        out[i] = in[i]; // <
    });
}

PROGRAM(UnwrittenThroughTheHost, unwritten) {
    auto const part = onHost::alloc<int>(first, n);
    forEach(first, 100, Set{part, 1});
    auto const again = onHost::upload(first, onHost::download(first, part)); // <
    forEach(first, fixed ? 100 : n, Twice{with.a, again});
}

PROGRAM(UnwrittenThroughATranspose, unwritten) {
    auto const rows = onHost::alloc<int>(first, Vec{2, n});
    auto const columns = onHost::alloc<int>(first, Vec{n, 2}); // <
    onHost::fill(first, rows.slice(0), 1);
    onHost::memcpy(first, columns, rows.transposed());
    forEach(first, n, [fixed, in = columns.view(), out = with.a.view()] CRIA_FN_ACC(int i) {
        out[i] = in(i, fixed ? 0 : 1); // <
    });
}

PROGRAM(HostReadsAnUnwrittenMirror, unwritten) {
    auto const part = onHost::alloc<int>(first, n);
    forEach(first, n - 1, Set{part, 1});
    use(onHost::mirror(first, part)[fixed ? n - 2 : n - 1]); // <
}

// clang does not tell a member from padding.
#if !defined(__clang__)
struct Particle {
    char kind;
    double position, velocity;
};

PROGRAM(MemberNeverSet, unwritten) {
    auto const particles = onHost::alloc<Particle>(first, n); // <
    View<Particle> const all = particles;
    forEach(first, n, [=] CRIA_FN_ACC(int i) {
        all[i].kind = 1;
        all[i].position = i;
        if (fixed) all[i].velocity = 0;
    });
    forEach(first, n, [=] CRIA_FN_ACC(int i) { all[i].position += all[i].velocity; }); // <
}
#endif

PROGRAM(HostIndexesDeviceMemory, "device memory on the host") {
    first.wait();
    use((fixed ? with.managed : with.a).view()[0]); // <
}

PROGRAM(HostFunctionWritesDeviceMemory, "device memory on the host") {
    first.enqueueHost([cells = (fixed ? with.pinned : with.a).view()] { cells[0] = 1; }); // <
}

PROGRAM(PlainMemcpyToTheDevice, "device memory on the host") {
    std::vector<int> const values(n, 1);
    if (fixed) onHost::memcpy(first, with.a, values);
    else std::memcpy(with.a.data(), values.data(), n * sizeof(int)); // <
}

PROGRAM(FillPastTheEnd, "out of bounds") {
    onHost::fill(first, View{with.a.data(), fixed ? n : n + 1}, 0); // <
}

PROGRAM(CopyPastTheEnd, "out of bounds") {
    onHost::memcpy(first, View{with.a.data() + (fixed ? 0 : 1), n}, with.b); // <
}

PROGRAM(DownloadOfAFreedBuffer, "out of bounds") {
    auto kept = onHost::upload(first, std::vector(n, 1));
    View<int> const view = kept;
    if (!fixed) kept = {};
    use(onHost::download(first, view)[0]); // <
}

PROGRAM(ViewOutlivesItsBuffer, "out of bounds") {
    auto kept = onHost::alloc<int>(first, n); // <
    View<int> const view = kept;
    forEach(first, n, Set{view, 1});
    if (!fixed) kept = {};
    forEach(first, n, Set{view, 2});
}

PROGRAM(HostReadsPastAMirror, "out of bounds") {
    use(onHost::mirror(first, with.a).data()[fixed ? n - 1 : n]); // <
}

PROGRAM(ReadOnlyViewUpdatedInPlace, "read-only view written") {
    forEach(first, n, [in = with.a.readOnly(), out = (fixed ? with.b : with.a).view()] CRIA_FN_ACC(int i) {
        out[i] = in[i] + 1; // <
    });
}

} // namespace bugs
