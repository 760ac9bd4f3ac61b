#include "everything.hpp"

int main() {
    constexpr int skipped = 77;
    if (cria::onHost::deviceCount() == 0) return skipped;
    cria::onHost::Queue const queue{cria::onHost::Device{}};
    return sumsOnes<0>(queue) && sumsOnesElsewhere(queue) ? 0 : 1;
}
