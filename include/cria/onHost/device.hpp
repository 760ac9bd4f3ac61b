#pragma once

#include <cria/backend/properties.hpp>
#include <cria/core/integer.hpp>

namespace cria::onHost::inline CRIA_BACKEND_NAMESPACE {

/// One GPU, or the CPU. Making one costs nothing on it.
class Device {
public:
    /// Throws if there is no such device, or no driver.
    Device() : Device{0} {}

    /// From 0 up to deviceCount(). Throws for any other.
    template <detail::Integer Index>
    explicit Device(Index index)
        : properties_{&detail::runtime::propertiesOf(static_cast<long long>(index))}, index_{static_cast<int>(index)} {}

    /// As the vendor's runtime numbers it.
    [[nodiscard]] int index() const { return index_; }
    /// They last as long as the process.
    [[nodiscard]] DeviceProperties const& properties() const { return *properties_; }

    friend bool operator==(Device const&, Device const&) = default;

private:
    DeviceProperties const* properties_;
    int index_;
};

} // namespace cria::onHost::inline CRIA_BACKEND_NAMESPACE
