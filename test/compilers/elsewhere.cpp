#include "everything.hpp"

bool sumsOnesElsewhere(cria::onHost::Queue const& queue) { return sumsOnes<1>(queue); }
