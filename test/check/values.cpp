#include "findings.hpp"

#include <cstdio>

// What counts as written.
namespace test::values {

using namespace onAcc;

struct Padded {
    char key;
    alignas(16) float value;
};

DEVICE_TEST(Padding, IsNoUninitialisedMemory) {
    auto const items = onHost::alloc<Padded>(queue, 500);
    auto const copies = onHost::alloc<Padded>(queue, 500);
    View<Padded> const in = items, out = copies;
    algo::forEach(queue, 500, [=](int i) { in[i].key = static_cast<char>(i % 7), in[i].value = 1; });
    algo::forEach(queue, 500, [=](int i) {
        Padded item = in[i];
        item.value += 1;
        out[i] = item;
    });
    queue.enqueue(ThreadSpec{}, [=](Acc const& acc) {
        memcpyAsync(acc, shared<Padded>(acc), in.data(), 1);
        waitCopies(acc);
    });
    EXPECT_EQ(algo::copyIf(queue, items, copies, [](Padded const& item) { return item.key == 0; }), 72U);
    onHost::memcpy(queue, copies, items);
    algo::sort(queue, copies, [](Padded const& a, Padded const& b) { return a.key < b.key; });
    EXPECT_EQ(onHost::mirror(queue, copies)[499].key, 6);
}

DEVICE_TEST(WritesWithoutHooks, CountAsValues) {
    auto const bytes = onHost::allocPinned<unsigned char>(queue.device(), 1027);
    std::vector<unsigned char> contents = ascending<unsigned char>(1024);
    std::FILE* const file = fmemopen(contents.data(), contents.size(), "r");
    ASSERT_EQ(std::fread(bytes.data() + 3, 1, contents.size(), file), contents.size());
    std::fclose(file);
    auto const shifted = onHost::upload(queue, bytes.subView({3}, {1024}));
    EXPECT_EQ(algo::reduce(queue, shifted, 0), 4 * 255 * 128);
}

struct Flags {
    unsigned alive : 1, kind : 7;
};

DEVICE_TEST(BitFields, MayBeSetOneByOne) {
    auto const flags = onHost::allocPinned<Flags>(queue.device(), 10);
    View<Flags> const view = flags;
    algo::forEach(queue, 9U, [=](unsigned i) { view[i].kind = i & 127U; });
    queue.wait();
    flags[9].alive = 1;
    EXPECT_NO_THROW(queue.wait());
    EXPECT_EQ(flags[8].kind, 8U);
}

DEVICE_TEST(DataLikeANewBuffers, CountsAsValues) {
    std::vector<int> const fresh = onHost::download(queue, onHost::alloc<int>(queue, 8));
    for (int const word : fresh) {
        auto const rows = onHost::alloc<int>(queue, Vec{4, 2});
        auto const columns = onHost::alloc<int>(queue, Vec{2, 4});
        onHost::memcpy(queue, rows.slice(0), std::vector(2, word));
        onHost::memcpy(queue, columns, rows.transposed());
        EXPECT_EQ(algo::reduce(queue, rows.slice(0), 0), 2 * word);
        EXPECT_EQ(algo::reduce(queue, columns.slice<1>(0), 0), 2 * word);
        EXPECT_ERROR(algo::reduce(queue, columns.slice<1>(1), 0), "uninitialised global memory");
    }
    EXPECT_ERROR(algo::reduce(queue, onHost::upload(queue, std::vector(fresh.begin() + 1, fresh.end())), 0),
                 "uninitialised global memory");
}

// check's own copies need no kernel, so nothing else runs this one without a GPU.
DEVICE_TEST(Transposition, ThroughSharedMemoryIsClean) {
    auto const rows = onHost::upload(queue, ascending<int>(std::size_t{70} * 45), Vec{70, 45});
    auto const columns = onHost::alloc<int>(queue, Vec{45, 70});
    detail::host::copyByKernel<int, 2>(queue, {columns.data(), {45, 70}, {70, 1}}, {rows.data(), {45, 70}, {1, 45}});
    EXPECT_EQ(onHost::download(queue, columns), onHost::download(queue, rows.transposed()));
}

} // namespace test::values
