#pragma once

#include <cria/core/vec.hpp>
#include <cria/platform/readOnly.hpp>

namespace cria::detail {

template <class T>
CRIA_DETAIL_HOST_ACC T loadUnchanging(T const* pointer) {
    static_assert(std::is_trivially_copyable_v<T>, "cria: a read-only load needs a trivially copyable type");
    return detail::loadReadOnly<UnsignedOfSize<alignof(T)>>(pointer);
}

namespace part {

/// What a view's readOnly() gives. Its members are the view's, but indexing gives values and it has no iterators.
template <class Viewed>
class ReadOnly {
public:
    using Element = typename Viewed::Element;
    using Extents = typename Viewed::Extents;
    static constexpr std::size_t dim = Viewed::dim;

    ReadOnly() = default;
    CRIA_FN_HOST_ACC constexpr explicit ReadOnly(Viewed view) : view_{view} {}
    /// Converts as the views do.
    template <class Other>
        requires std::is_convertible_v<Other, Viewed>
    CRIA_FN_HOST_ACC constexpr ReadOnly(ReadOnly<Other> const& other) : view_{other.constView()} {}

    template <Integer... Indices>
        requires(sizeof...(Indices) == dim)
    CRIA_DETAIL_HOST_ACC std::remove_const_t<Element> operator()(Indices... indices) const {
        return detail::loadUnchanging(&view_(indices...));
    }

    template <class Index = Extents>
    CRIA_DETAIL_HOST_ACC std::remove_const_t<Element> operator[](Index index) const {
        return detail::loadUnchanging(&view_[index]);
    }

    [[nodiscard]] CRIA_FN_HOST_ACC constexpr Element* data() const { return view_.data(); }
    [[nodiscard]] CRIA_FN_HOST_ACC constexpr auto size() const { return view_.size(); }
    [[nodiscard]] CRIA_FN_HOST_ACC constexpr Extents extents() const { return view_.extents(); }
    [[nodiscard]] CRIA_FN_HOST_ACC constexpr Extents strides() const { return view_.strides(); }
    [[nodiscard]] CRIA_FN_HOST_ACC constexpr bool isContiguous() const { return view_.isContiguous(); }
    /// Without the promise.
    [[nodiscard]] CRIA_FN_HOST_ACC constexpr Viewed constView() const { return view_; }
    [[nodiscard]] CRIA_FN_HOST_ACC constexpr ReadOnly readOnly() const { return *this; }

    template <class Offset = Extents, class Sizes = Extents>
    [[nodiscard]] CRIA_FN_HOST_ACC constexpr ReadOnly subView(Offset offset, Sizes extents) const {
        return view_.subView(offset, extents).readOnly();
    }
    template <std::size_t D, Integer Index>
    [[nodiscard]] CRIA_FN_HOST_ACC constexpr auto slice(Index index) const {
        return view_.template slice<D>(index).readOnly();
    }
    template <Integer... Indices>
    [[nodiscard]] CRIA_FN_HOST_ACC constexpr auto slice(Indices... indices) const {
        return view_.slice(indices...).readOnly();
    }
    [[nodiscard]] CRIA_FN_HOST_ACC constexpr auto transposed() const { return view_.transposed().readOnly(); }

private:
    Viewed view_;
};

} // namespace part
} // namespace cria::detail
