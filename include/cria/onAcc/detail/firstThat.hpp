#pragma once

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/fold_left.hpp>

#include <type_traits>

namespace cria::detail {

struct NoneFound {};

template <class Test>
struct KeepFirstThat {
    template <class Found, class Next>
    constexpr auto operator()(Found /*found*/, Next /*next*/) const {
        if constexpr (!std::is_same_v<Found, NoneFound>) return Found{};
        else return std::conditional_t<Test::template accepts<Next>, Next, NoneFound>{};
    }
};

/// The first of the empty Candidates that Test accepts, or NoneFound. Hana stays inside decltype, because its
/// function objects do not exist in GPU code.
template <class Test, class... Candidates>
struct FirstThatOf {
    using Type =
        decltype(boost::hana::fold_left(boost::hana::basic_tuple<Candidates...>{}, NoneFound{}, KeepFirstThat<Test>{}));
};

template <class Test, class... Candidates>
using FirstThat = typename FirstThatOf<Test, Candidates...>::Type;

} // namespace cria::detail
