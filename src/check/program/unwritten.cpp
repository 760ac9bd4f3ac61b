#include "check/program/buffer.hpp"

#include <cstring>

// Which of a buffer's bytes hold no value. The masks miss what code without hooks writes, such as fread or MPI, so a
// byte counts as unwritten only while it still holds the poison too.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

/// As a float, or twice as a double, it is a NaN. As an index it is far out of bounds.
constexpr std::uint32_t poisonWord = 0xfffb'ade1;
/// One byte may well be written with the poison's own, but hardly so many.
constexpr std::size_t witnesses = 16;

bool holdsPoison(std::uintptr_t address) {
    return *reinterpret_cast<unsigned char const*>(address) == (poisonWord >> address % wordBytes * 8 & 0xff);
}

} // namespace

void Buffer::poison() const {
    std::fill_n(reinterpret_cast<std::uint32_t*>(begin), ceilDiv(bytes, wordBytes), poisonWord);
}

bool Buffer::isUnwritten(std::size_t offset, std::size_t size) const {
    auto const isMarked = [&](std::size_t byte) {
        return (history.written(byte / wordBytes) >> byte % wordBytes & 1) != 0;
    };
    for (std::size_t byte = offset; byte < offset + size; ++byte)
        if (isMarked(byte)) return false;
    std::size_t const first = offset - std::min(offset, witnesses), end = std::min(offset + size + witnesses, bytes);
    for (std::size_t byte = first; byte < end; ++byte)
        if (!isMarked(byte) && !holdsPoison(begin + byte)) return false;
    return true;
}

/// Of an element that has a value.
bool Buffer::isPadding(std::size_t offset, std::size_t size) const {
    std::size_t const within = offset % element.bytes;
    if (element.clearPadding == nullptr || within + size > element.bytes || isUnwritten(offset - within, element.bytes))
        return false;
    struct alignas(256) Chunk {
        char bytes[256];
    };
    std::vector<Chunk> chunks(ceilDiv(element.bytes, sizeof(Chunk)));
    auto* const model = static_cast<char*>(std::memset(chunks.data(), 1, element.bytes));
    element.clearPadding(model);
    return std::count(model + within, model + within + size, 1) == 0;
}

bool Buffer::staysUnwritten(Actor& actor, std::size_t offset, std::size_t size) {
    if (!isUnwritten(offset, size) || isPadding(offset, size)) return false;
    awaitEarlierWork(actor);
    return isUnwritten(offset, size);
}

void Buffer::takeWritten(std::size_t offset, Buffer const& source, std::size_t sourceOffset, std::size_t size) {
    if (!isOurs || !source.isOurs) return;
    // Shifted poison would pass for a value.
    auto* const data = reinterpret_cast<unsigned char*>(begin);
    if (offset % wordBytes != sourceOffset % wordBytes) {
        for (std::size_t byte = 0; byte < size; ++byte) {
            std::size_t const to = offset + byte;
            if (source.history.written((sourceOffset + byte) / wordBytes) == wholeWord ||
                !source.isUnwritten(sourceOffset + byte, 1))
                continue;
            data[to] = static_cast<unsigned char>(poisonWord >> to % wordBytes * 8);
            history.setWritten(to / wordBytes, 1U << to % wordBytes, 0);
        }
        return;
    }
    forEachWordOf(offset, size, [&](std::size_t word, unsigned mask) {
        history.setWritten(word, mask, source.history.written(word - offset / wordBytes + sourceOffset / wordBytes));
    });
}

void Buffer::unwritePoison(std::size_t offset, std::size_t size, std::size_t inARow) {
    if (!isOurs) return;
    auto const* const words = reinterpret_cast<std::uint32_t const*>(begin);
    std::size_t run = 0;
    for (std::size_t word = ceilDiv(offset, wordBytes); word < (offset + size) / wordBytes; ++word) {
        run = words[word] == poisonWord ? run + 1 : 0;
        for (std::size_t back = 0; run >= inARow && back < inARow; ++back)
            history.setWritten(word - back, wholeWord, 0);
    }
}

Finding uninitialisedRead(Party const& reader, Buffer const& buffer, std::uintptr_t address) {
    return {Kind::uninitialisedGlobal,
            {reader},
            "Nothing has written these bytes, or they are a copy of such. A new buffer is not cleared: fill it, or "
            "write every element that is read.",
            buffer.partyAt(address)};
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
