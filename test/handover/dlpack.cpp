#include "support.hpp"

#include <cria/dlpack.hpp>

namespace test {

using Longs = std::vector<std::int64_t>;

DEVICE_TEST(DLPack, DescribesABufferAndKeepsItAlive) {
    DLManagedTensor* const managed = onHost::toDLPack(onHost::upload(queue, ascending<float>(6), Vec{2, 3}));
    auto const mayReuseIt = onHost::upload(queue, std::vector<float>(6));
    DLTensor const& tensor = managed->dl_tensor;
    EXPECT_EQ(Longs(tensor.shape, tensor.shape + tensor.ndim), (Longs{2, 3}));
    EXPECT_EQ(Longs(tensor.strides, tensor.strides + tensor.ndim), (Longs{3, 1}));
    EXPECT_EQ((Longs{tensor.dtype.code, tensor.dtype.bits, tensor.dtype.lanes}), (Longs{kDLFloat, 32, 1}));
    std::string const backend = backendName;
    EXPECT_EQ(tensor.device.device_type, backend == "cuda" ? kDLCUDA : backend == "hip" ? kDLROCM : kDLCPU);

    void const* const data = tensor.data;
    auto const back = onHost::fromDLPack<float, 2>(managed);
    EXPECT_EQ(back.data(), data);
    EXPECT_EQ(onHost::download(queue, back), ascending<float>(6));
}

template <class T>
Longs typeOf(Queue const& queue) {
    DLManagedTensor* const managed = onHost::toDLPack(onHost::alloc<T>(queue, 0));
    EXPECT_EQ(managed->dl_tensor.data, nullptr);
    Longs type{managed->dl_tensor.dtype.code, managed->dl_tensor.dtype.bits};
    EXPECT_EQ(onHost::fromDLPack<T>(managed).size(), 0U);
    return type;
}

DEVICE_TEST(DLPack, NamesEachType) {
    EXPECT_EQ(typeOf<std::int8_t>(queue), (Longs{kDLInt, 8}));
    EXPECT_EQ(typeOf<std::uint64_t>(queue), (Longs{kDLUInt, 64}));
    EXPECT_EQ(typeOf<bool>(queue), (Longs{6, 8}));
    EXPECT_EQ(typeOf<Half>(queue), (Longs{kDLFloat, 16}));
    EXPECT_EQ(typeOf<BFloat16>(queue), (Longs{kDLBfloat, 16}));
    EXPECT_EQ(typeOf<std::complex<double>>(queue), (Longs{kDLComplex, 128}));
    EXPECT_EQ(typeOf<math::Complex<float>>(queue), (Longs{kDLComplex, 64}));
}

/// A tensor of another library's, in pinned memory, which counts the calls of its deleter.
struct Foreign {
    Foreign(Queue const& queue, Longs extents, Longs steps)
        : memory{onHost::mirror(queue, ascending<int>(12))}, shape{std::move(extents)}, strides{std::move(steps)} {
        DLManagedTensor* const model = onHost::toDLPack(memory);
        managed.dl_tensor = model->dl_tensor;
        model->deleter(model);
        managed.dl_tensor.ndim = static_cast<int>(shape.size());
        managed.dl_tensor.shape = shape.data();
        managed.dl_tensor.strides = strides.empty() ? nullptr : strides.data();
        managed.manager_ctx = this;
        managed.deleter = [](DLManagedTensor* self) { ++static_cast<Foreign*>(self->manager_ctx)->deleted; };
    }

    onHost::Buffer<int> memory;
    Longs shape, strides;
    DLManagedTensor managed{}; // NOLINT(bugprone-invalid-enum-default-initialization)
    int deleted = 0;
};

DEVICE_TEST(DLPack, TakesATensorWithAnOffsetAndDeletesItOnce) {
    for (Longs const& strides : {Longs{}, Longs{-77, 2, 1}}) {
        Foreign foreign{queue, {1, 2, 2}, strides};
        foreign.managed.dl_tensor.byte_offset = 3 * sizeof(int);
        {
            auto const buffer = onHost::fromDLPack<int, 3>(&foreign.managed);
            EXPECT_EQ(buffer(0, 1, 1), 6);
            EXPECT_EQ(foreign.deleted, 0);
        }
        EXPECT_EQ(foreign.deleted, 1);
    }
}

DEVICE_TEST(DLPack, ViewsATransposedTensorAndLeavesWhatItRefusesToItsOwner) {
    Foreign foreign{queue, {3, 2}, {1, 3}};
    DLTensor& tensor = foreign.managed.dl_tensor;
    EXPECT_EQ((onHost::viewOfDLPack<int const, 2>(tensor)(2, 1)), 5);
    EXPECT_ERROR((onHost::fromDLPack<int, 2>(&foreign.managed)), "fromDLPack", "not row-major");
    EXPECT_ERROR((onHost::fromDLPack<unsigned, 2>(&foreign.managed)), "code 0, 32 bits", "T has code 1");
    EXPECT_ERROR(onHost::fromDLPack<int>(&foreign.managed), "2 dimensions", "Dim is 1");
    EXPECT_ERROR(onHost::fromDLPack<int>(static_cast<DLManagedTensor*>(nullptr)), "null");
    tensor.device.device_type = kDLCPU;
    EXPECT_EQ((onHost::viewOfDLPack<int const, 2>(tensor)(2, 1)), 5);
    tensor.byte_offset = 2;
    EXPECT_ERROR((onHost::viewOfDLPack<int, 2>(tensor)), "not aligned");
    foreign.strides[0] = -1;
    EXPECT_ERROR((onHost::viewOfDLPack<int, 2>(tensor)), "negative stride");
    foreign.shape[1] = -2;
    EXPECT_ERROR((onHost::viewOfDLPack<int, 2>(tensor)), "-2");
    tensor.device.device_type = kDLMetal;
    EXPECT_ERROR((onHost::viewOfDLPack<int, 2>(tensor)), "device type 8");
    EXPECT_EQ(foreign.deleted, 0);
}

#if !defined(DLPACK_MAJOR_VERSION)
// As DLPack 1.0 specifies it, for an older header.
// NOLINTBEGIN(readability-identifier-naming)
struct DLManagedTensorVersioned {
    struct {
        std::uint32_t major, minor;
    } version;
    void* manager_ctx;
    void (*deleter)(DLManagedTensorVersioned*);
    std::uint64_t flags;
    DLTensor dl_tensor;
};
// NOLINTEND(readability-identifier-naming)
#endif

DEVICE_TEST(DLPack, HeedsAVersionedTensorsFlags) {
    auto* const managed = onHost::toDLPack<DLManagedTensorVersioned>(onHost::upload(queue, std::vector{4}));
    managed->flags = 1; // read-only
    EXPECT_ERROR(onHost::fromDLPack<int>(managed), "read-only");
    managed->flags = 0;
    EXPECT_EQ(onHost::download(queue, onHost::fromDLPack<int>(managed))[0], 4);
}

} // namespace test
