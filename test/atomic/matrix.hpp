#pragma once

#include "atomic/call.hpp"

#include <string_view>
#include <utility>

namespace test {

template <class T, class Atomic>
struct Hammer {
    CRIA_FN_ACC void operator()(Acc const& acc, Trial trial) const {
        View<unsigned> const memory = trial.inShared ? onAcc::dynamicShared<unsigned>(acc) : trial.memory;
        if (trial.inShared) copyTogether(acc, memory, trial.memory);
        hammer<T, Atomic>(acc, memory.data(), trial.updates);
        if (trial.inShared) copyTogether(acc, trial.memory, memory);
    }
};

template <Op Name, class T, class... Tags>
void tryWith(Queue const& queue, std::string const& type) {
    using Atomic = Call<Name, T, Tags...>;
    Subject subject = Atomic::subject(type);
    subject.launch = [](Queue const& on, ThreadSpec const& spec, Trial const& trial) {
        on.enqueue(spec, Hammer<T, Atomic>{}, trial);
    };
    tryOut(queue, subject);
}

/// The full product with scopes and orders would take an hour to compile, so they take turns across the matrix.
/// The code generation tests cover every pair of them.
template <class T, Op Name>
void tryOperation(Queue const& queue, std::string const& type) {
    constexpr bool orders = Name == Op::min || Name == Op::max || Name == Op::inc || Name == Op::dec;
    constexpr bool folds = Name <= Op::bitXor && Name != Op::mul;
    // A signed integer differs from its unsigned twin only where values are compared.
    constexpr bool wanted = !std::is_integral_v<T> ? Name <= Op::max || Name == Op::exch
                                                   : std::is_unsigned_v<T> || orders || Name == Op::sub;
    if constexpr (wanted) {
        // check's advice has its own list of these.
        if constexpr (Name <= Op::dec && std::string_view{backendName} == "cuda")
            static_assert(!detail::runtime::isAlwaysEmulated<OperationOf<Name>, T> ||
                          onAcc::atomicLowering<OperationOf<Name>, T>(target::current) == Lowering::emulated);
        constexpr std::size_t turn = static_cast<std::size_t>(Name) + sizeof(T) + (std::is_unsigned_v<T> ? 0 : 3);
        using Scope =
            std::tuple_element_t<turn % 7, std::tuple<scope::Device, scope::Block, scope::System, scope::Device,
                                                      scope::Warp, scope::Device, scope::Cluster>>;
        using Order = std::tuple_element_t<turn % 6, std::tuple<order::Relaxed, order::AcqRel, order::Release,
                                                                order::Relaxed, order::SeqCst, order::Acquire>>;
        tryWith<Name, T, Scope, Order>(queue, type);
        if constexpr (folds && (Name == Op::add || turn % 2 == 0 || !std::is_integral_v<T>))
            tryWith<Name, T, scope::Device, hint::Contended, hint::DeviceMemory>(queue, type);
    }
}

template <class T>
void tryEveryOperation(Queue const& queue, std::string const& type) {
    [&]<std::size_t... Name>(std::index_sequence<Name...>) {
        (tryOperation<T, static_cast<Op>(Name)>(queue, type), ...);
    }(std::make_index_sequence<static_cast<std::size_t>(Op::update) + 1>{});
}

} // namespace test

#define ATOMIC_MATRIX_ROW(Name, Type) \
    DEVICE_TEST(AtomicMatrix, Name) { tryEveryOperation<Type>(queue, #Type); }
