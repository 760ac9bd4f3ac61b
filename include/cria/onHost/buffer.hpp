#pragma once

#include <cria/backend/notes.hpp>
#include <cria/backend/runtime.hpp>
#include <cria/core/view.hpp>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::host {

/// Null for an empty Buffer.
template <class Owner>
Allocation const* allocationOf(Owner const& buffer) {
    return buffer.allocation_.operator->();
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::host

namespace cria::onHost::inline CRIA_BACKEND_NAMESPACE {

/// Contiguous memory with shared ownership. It is released once its last owner is gone and the work that was
/// enqueued during its life, or before it for pinned and managed memory, has ended, so a View of it is safe in any of
/// that work.
template <class T, std::size_t Dim = 1>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>, "cria: a Buffer holds a trivially copyable type");
    static_assert(alignof(T) <= 256, "cria: a Buffer is aligned to at most 256 bytes");

public:
    using Element = T;

    /// Empty. Assigning one lets go of the memory.
    Buffer() = default;
    Buffer(detail::runtime::Handle<detail::runtime::Allocation> const& allocation, Vec<Dim> extents, bool indexable)
        : allocation_{allocation}, view_{static_cast<T*>(allocation->data), extents}, indexable_{indexable} {
        detail::runtime::noteBuffer(view_.data(), extents);
    }

    /// What a lambda captures. It does not own the memory.
    [[nodiscard]] View<T, Dim> view() const { return view_; }
    /// The first element, which may be out of the host's reach.
    [[nodiscard]] T* data() const { return view_.data(); }
    /// The number of elements.
    [[nodiscard]] std::size_t size() const { return view_.size(); }
    /// Slowest first.
    [[nodiscard]] Vec<Dim> extents() const { return view_.extents(); }

    /// As view().constView().
    [[nodiscard]] View<T const, Dim> constView() const { return view_; }
    /// As view().readOnly().
    [[nodiscard]] auto readOnly() const { return view_.readOnly(); }
    /// As view().transposed().
    [[nodiscard]] StridedView<T, Dim> transposed() const { return view_.transposed(); }
    /// As view().subView(offset, extents).
    [[nodiscard]] View<T, Dim> subView(Vec<Dim> offset, Vec<Dim> extents) const {
        return view_.subView(offset, extents);
    }
    /// As view().slice<D>(index).
    template <std::size_t D, detail::Integer Index>
    [[nodiscard]] auto slice(Index index) const {
        return view_.template slice<D>(index);
    }
    /// As view().slice(indices...).
    template <detail::Integer... Indices>
    [[nodiscard]] auto slice(Indices... indices) const {
        return view_.slice(indices...);
    }

    /// An element of pinned or managed memory, for the host. It does not wait, and throws for device memory.
    template <class Index = Vec<Dim>>
    T& operator[](Index index) const {
        return hostView()[index];
    }
    /// The same, with an index for each dimension.
    template <detail::Integer... Indices>
        requires(sizeof...(Indices) == Dim)
    T& operator()(Indices... indices) const {
        return hostView()(indices...);
    }

    template <class U, class Idx>
        requires std::is_convertible_v<View<T, Dim>, View<U, Dim, Idx>>
    operator View<U, Dim, Idx>() const {
        return view_;
    }
    template <class U, class Idx>
        requires std::is_convertible_v<View<T, Dim>, StridedView<U, Dim, Idx>>
    operator StridedView<U, Dim, Idx>() const {
        return view_;
    }

private:
    template <class Owner>
    friend detail::runtime::Allocation const* detail::host::allocationOf(Owner const& buffer);

    [[nodiscard]] View<T, Dim> const& hostView() const {
        if (!indexable_)
            throw Error{"cria: the host cannot index a Buffer of device memory; use onHost::mirror or download"};
        return view_;
    }

    detail::runtime::Handle<detail::runtime::Allocation> allocation_;
    View<T, Dim> view_;
    bool indexable_ = false;
};

} // namespace cria::onHost::inline CRIA_BACKEND_NAMESPACE
