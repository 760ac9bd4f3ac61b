#pragma once

#include "atomic/call.hpp"
#include "fuzz/plan.hpp"

#include <utility>

// What a seed cannot choose at run time, CRIA_FUZZ_MIX chooses when this is compiled: each type's atomics with their
// tags, and how they are called.
#if !defined(CRIA_FUZZ_MIX)
#define CRIA_FUZZ_MIX 0
#endif

namespace test::fuzz {

template <unsigned Dice, class... Choices>
using OneOf = std::tuple_element_t<Dice % sizeof...(Choices), std::tuple<Choices...>>;

template <class T>
CRIA_FN_HOST_ACC constexpr unsigned dice(unsigned variant, unsigned question) {
    constexpr unsigned type =
        4 * sizeof(T) + (std::is_integral_v<T> ? std::is_signed_v<T> : 2 + std::is_same_v<T, Half>);
    return scramble(((CRIA_FUZZ_MIX * 64 + type) * 16 + variant) * 8 + question) >> 8;
}

/// Every type gets a hinted sum, a hinted extreme and a user's function, which combine lanes, and four of any kind.
template <class T, unsigned Index>
class Variant {
    static constexpr Op chooseOp() {
        constexpr Op floating[] = {Op::add, Op::sub, Op::mul, Op::min, Op::max, Op::exch, Op::load};
        unsigned const roll = dice<T>(Index, 0);
        if (Index < 2) return Index == 0 ? (roll % 2 == 0 ? Op::add : Op::sub) : (roll % 2 == 0 ? Op::min : Op::max);
        if (Index == 2) return Op::update;
        return std::is_integral_v<T> ? static_cast<Op>(roll % (static_cast<unsigned>(Op::load) + 1))
                                     : floating[roll % 7];
    }

    static constexpr Op op = chooseOp();
    using Scope = OneOf<dice<T>(Index, 1), scope::Device, scope::Device, scope::Device, scope::Device, scope::System,
                        scope::Cluster, scope::Block, scope::Warp>;
    using Order = std::conditional_t < op == Op::load,
          OneOf<dice<T>(Index, 2), order::Relaxed, order::Acquire, order::SeqCst>,
          OneOf<Index<2 ? 0 : dice<T>(Index, 2), order::Relaxed, order::Relaxed, order::Relaxed, order::Relaxed,
                      order::Acquire, order::Release, order::AcqRel, order::SeqCst>>;
    template <class... Hints>
    using With = Call<op, T, Scope, Order, Hints...>;

public:
    using Type = OneOf<dice<T>(Index, 3) % (Index < 2 ? 2 : 5), With<hint::Contended>,
                       With<hint::Contended, hint::DeviceMemory>, With<hint::DeviceMemory>, With<>, With<>>;
};

template <class T, class = std::make_integer_sequence<unsigned, 7>>
struct Atomics;

template <class T, unsigned... Index>
struct Atomics<T, std::integer_sequence<unsigned, Index...>> {
    [[gnu::always_inline]] static CRIA_FN_ACC std::uint64_t inlined(Acc const& acc, char* cell, Step step) {
        std::uint64_t old = 0;
        static_cast<void>(
            ((step.variant == Index &&
              (old = Variant<T, Index>::Type::run(acc, reinterpret_cast<T*>(cell), step.operand), true)) ||
             ...));
        return old;
    }

    [[gnu::noinline]] static CRIA_FN_ACC std::uint64_t outOfLine(Acc const& acc, char* cell, Step step) {
        return inlined(acc, cell, step);
    }

    /// Each level leaves its result to be put right by the one above, so that the recursion cannot become a loop.
    // NOLINTNEXTLINE(misc-no-recursion)
    [[gnu::noinline]] static CRIA_FN_ACC std::uint64_t recursive(Acc const& acc, char* cell, Step step,
                                                                 std::uint64_t key) {
        if (step.depth-- == 0) return inlined(acc, cell, step) - key;
        return recursive(acc, cell, step, step.operand) + step.operand - key;
    }

    [[gnu::noinline]] static CRIA_FN_ACC std::uint64_t pointedTo(Acc const& acc, char* cell, Step step) {
        return inlined(acc, cell, step);
    }

    static std::vector<Subject> subjects() { return {Variant<T, Index>::Type::subject("")...}; }
};

enum class Called { inlined, outOfLine, recursively, byPointer };

template <Called How, Where Memory, class... T>
struct TakeSteps {
    static constexpr unsigned maxThreads = 256;

    CRIA_FN_ACC void operator()(Acc const& acc, Work work) const {
        bool const inShared = Memory == Where::either ? work.inShared : Memory == Where::shared;
        View<unsigned> const row{&work.memory(inShared ? acc.blockIndex() : 0, 0), work.memory.extents()[1]};
        View<unsigned> const memory = inShared ? onAcc::dynamicShared<unsigned>(acc) : row;
        if (inShared) copyTogether(acc, memory, row);
        for (unsigned i = work.starts[acc.globalIndex()]; i < work.starts[acc.globalIndex() + 1]; ++i) {
            Step const step = work.steps[i];
            if (step.leaves) break;
            if constexpr (Memory == Where::either)
                for (unsigned turn = 0; turn < step.depth; ++turn) onAcc::atomicLoad(acc, &work.starts[0]);
            work.steps[i].old = call(acc, reinterpret_cast<char*>(memory.data()) + step.offset, step);
        }
        if (inShared) copyTogether(acc, row, memory);
    }

    [[gnu::always_inline]] static CRIA_FN_ACC std::uint64_t call(Acc const& acc, char* cell, Step step) {
        if constexpr (How == Called::inlined) {
            return (Atomics<T>::inlined(acc, cell, step), ...);
        } else if constexpr (How == Called::outOfLine) {
            return (Atomics<T>::outOfLine(acc, cell, step), ...);
        } else if constexpr (How == Called::recursively) {
            return (Atomics<T>::recursive(acc, cell, step, 0), ...);
        } else {
            std::uint64_t (*const functions[])(Acc const&, char*, Step) = {&Atomics<T>::pointedTo...};
            return functions[step.type](acc, cell, step);
        }
    }
};

template <Called How, Where Memory, class... T>
Program programOf(std::string const& types) {
    char const* const ways[] = {", inlined", ", out of line", ", recursively", ", by pointer"};
    return {types + ways[static_cast<int>(How)],
            Memory,
            {Atomics<T>::subjects()...},
            [](Queue const& queue, ThreadSpec const& spec, Work const& work) {
                queue.enqueue(spec, TakeSteps<How, Memory, T...>{}, work);
            }};
}

/// Each type is called out of line on global memory, and in one more way. Function pointers mix all of them.
template <class... T>
void tryTypes(std::vector<std::string> const& names) {
#if defined(__CUDACC_DEBUG__)
    // With -G a function here has a frame of up to 13 KiB, and CUDA cannot size the stack of a recursion by itself.
    ASSERT_EQ(cudaDeviceSetLimit(cudaLimitStackSize, 48 << 10), cudaSuccess);
#endif
    std::vector<Program> programs{programOf<Called::byPointer, Where::either, T...>("all types")};
    auto name = names.begin();
    ((programs.push_back(programOf<Called::outOfLine, Where::global, T>(*name)),
      programs.push_back(programOf < static_cast<Called>(dice<T>(15, 0) % 3),
                         dice<T>(15, 1) % 2 == 0 ? Where::shared : Where::either, T > (*name++))),
     ...);
    trySeeds(programs);
}

} // namespace test::fuzz

#define FUZZ_TYPES(Name, A, B, C)                                            \
    TEST(Fuzz, Name) {                                                       \
        if (cria::onHost::deviceCount() == 0) GTEST_SKIP() << "needs a GPU"; \
        tryTypes<A, B, C>({#A, #B, #C});                                     \
    }
