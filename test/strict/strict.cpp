#include <cria/cria.hpp>

#include <bit>
#include <cstdio>

using namespace cria;

struct Probe {
    float a, b, c;
    float results[6];
    double wide[3];
};

struct Compute {
    View<Probe> probes;

    CRIA_FN_ACC void operator()(std::size_t i) const {
        float const a = probes[i].a, b = probes[i].b, c = probes[i].c;
        double const x = probes[i].wide[0], y = probes[i].wide[1];
        probes[i] = {a,
                     b,
                     c,
                     {a * b + c, a + c - a, a / b, a / 3, math::sqrt(a), a * 0x1p-70F * 0x1p-70F},
                     {x * y + c, x / 3, math::sqrt(x)}};
    }
};

/// A double has over twice a float's digits, so that rounding its result again is exact. No compiler sees through this.
float rounded(double value) {
    auto const volatile result = static_cast<float>(value);
    return result;
}

int main() try {
    if (onHost::deviceCount() == 0) return 77;
    onHost::Queue const queue{onHost::Device{}};
    std::vector<Probe> given(4096);
    Philox random{1};
    for (Probe& probe : given) {
        probe = {1 + random.uniform(), 1 + random.uniform(), -random.uniform(), {}, {}};
        for (double& wide : probe.wide) wide = probe.a + 0x1p-29 * random.uniform();
    }
    auto const probes = onHost::upload(queue, given);
    algo::forEach(queue, probes.size(), Compute{probes});

    int wrong[7] = {};
    for (auto next = given.begin(); Probe const& probe : onHost::download(queue, probes)) {
        // One operation at a time, so that nothing can be fused, or become a product.
        double const volatile x = next->wide[0], product = x * next++->wide[1], three = 3;
        wrong[6] +=
            probe.wide[0] != product + probe.c || probe.wide[1] != x / three || probe.wide[2] != std::sqrt(x) ? 1 : 0;

        double const a = probe.a, b = probe.b, c = probe.c;
        float const right[] = {rounded(rounded(a * b) + c), rounded(rounded(a + c) - a), rounded(a / b), rounded(a / 3),
                               rounded(std::sqrt(a)),       rounded(a * 0x1p-140)};
        for (int k = 0; k < 6; ++k) {
            auto const bits = std::bit_cast<unsigned>(probe.results[k]);
            // The last is subnormal, which this side may have flushed too.
            wrong[k] += bits != std::bit_cast<unsigned>(right[k]) || (k == 5 && bits == 0) ? 1 : 0;
        }
    }
    int all = 0;
    for (int const count : wrong) {
        std::printf("%d wrong\n", count);
        all += count;
    }
    return all == 0 ? 0 : 1;
} catch (std::exception const& error) {
    std::puts(error.what());
    return 1;
}
