// The README's program.
#include "../../examples/countBytes.hpp"

using namespace cria;

std::vector<std::uint64_t> countBytes(std::vector<std::uint8_t> const& text) {
    onHost::Queue const queue{onHost::Device{}};
    auto bytes = onHost::upload(queue, text);
    auto counts = onHost::alloc<std::uint64_t>(queue, 256);
    onHost::fill(queue, counts, 0);
    queue.enqueue(onHost::cover(text.size()), CountBytes{}, bytes, counts);
    return onHost::download(queue, counts);
}
