#include "gpu/handFold.hpp"

namespace bench {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define VENDOR_CALL(Op)                                                                                     \
    struct Vendor##Op {                                                                                     \
        static constexpr char const* name = "atomic" #Op;                                                   \
        template <class T>                                                                                  \
        __device__ T operator()(T* cell, T operand) const {                                                 \
            using Named = std::conditional_t<std::is_same_v<T, long>, unsigned long long, T>;               \
            return static_cast<T>(atomic##Op(reinterpret_cast<Named*>(cell), static_cast<Named>(operand))); \
        }                                                                                                   \
    };
// NOLINTEND(bugprone-macro-parentheses)
VENDOR_CALL(Add)
VENDOR_CALL(Sub)
VENDOR_CALL(Min)
VENDOR_CALL(Max)
VENDOR_CALL(And)
VENDOR_CALL(Or)
VENDOR_CALL(Xor)
VENDOR_CALL(Exch)
VENDOR_CALL(Inc)
VENDOR_CALL(Dec)

struct VendorCas {
    static constexpr char const* name = "atomicCAS";
    template <class T>
    __device__ T operator()(T* cell, T operand) const {
        return atomicCAS(cell, operand & 3U, operand >> 30);
    }
};

struct CasWithCria {
    template <class T>
    CRIA_FN_ACC T operator()(Acc const& acc, T* cell, T operand) const {
        return onAcc::atomicCas(acc, cell, operand & 3U, operand >> 30);
    }
};

struct VendorVectorAdd {
    static constexpr char const* name = "atomicAdd";
    __device__ Pack<float, 4> operator()(Pack<float, 4>* cell, Pack<float, 4> terms) const {
        CRIA_IF_TARGET(CRIA_PROVIDES_SM_90,
                       (atomicAdd(reinterpret_cast<float4*>(cell), float4{terms[0], terms[1], terms[2], terms[3]});),
                       (for (std::size_t i = 0; i < 4; ++i) atomicAdd(&(*cell)[i], terms[i]);))
        return terms;
    }
};

template <class T, class Op, class Vendor, Form Kind = Form::plain>
void compareNative(std::string const& name) {
    compareAtomics<T, Kind, WithCria<Op, hint::DeviceMemory>, Vendor>(name, {{0.98, 0.98, 0.98, 0.98}});
}

template <class T>
void compareContended(std::string const& name) {
    using Ours = WithCria<operation::Add, hint::Contended, hint::DeviceMemory>;
    compareSums<T, Form::plain, Ours, VendorAdd>(name, {{0.95, 0.95, 0.95, 0.95}});
    compareSums<T, Form::usedResult, Ours, VendorAdd>(name, {{0.95, 0.95, 0.95, 0.95}});
    compareSums<T, Form::inShared, Ours, VendorAdd>(name, {{1, 1, 1}});
}

Cases const nativeCases{[] {
    using namespace operation;
    using U64 = unsigned long long;
    compareNative<unsigned, Add, VendorAdd>("u32 add");
    compareNative<unsigned, Add, VendorAdd, Form::usedResult>("u32 add");
    compareNative<unsigned, Add, VendorAdd, Form::inShared>("u32 add");
    compareNative<long, Add, VendorAdd>("long add");
    compareNative<float, Add, VendorAdd>("f32 add");
    compareNative<float, Add, VendorAdd, Form::inShared>("f32 add");
    compareNative<double, Add, VendorAdd>("f64 add");
    compareNative<Pack<float, 4>, Add, VendorVectorAdd>("f32x4 add");
    compareNative<int, Sub, VendorSub>("i32 sub");
    compareNative<int, Min, VendorMin>("i32 min");
    compareNative<U64, Max, VendorMax>("u64 max");
    compareNative<unsigned, And, VendorAnd>("u32 and");
    compareNative<U64, Or, VendorOr>("u64 or");
    compareNative<unsigned, Xor, VendorXor>("u32 xor");
    compareNative<unsigned, Exch, VendorExch>("u32 exch");
    compareNative<unsigned, Inc, VendorInc>("u32 inc");
    compareNative<unsigned, Dec, VendorDec>("u32 dec");
    compareAtomics<unsigned, Form::usedResult, CasWithCria, VendorCas>("u32 cas", {{0.98, 0.98, 0.98, 0.98}});
    compareContended<unsigned>("u32 add contended");
    compareContended<float>("f32 add contended");
}};

} // namespace bench
