#pragma once

#include <cria/platform/compiler.hpp>

#include <cstdint>

namespace test {

/// x -> a x + b. Composing them is associative and does not commute.
struct Affine {
    std::uint64_t a;
    std::uint16_t b;
    CRIA_FN_HOST_ACC bool operator==(Affine const& other) const { return a == other.a && b == other.b; }
};

struct Compose {
    CRIA_FN_HOST_ACC Affine operator()(Affine first, Affine then) const {
        return {first.a * then.a, static_cast<std::uint16_t>(first.b * then.a + then.b)};
    }
};

} // namespace test
