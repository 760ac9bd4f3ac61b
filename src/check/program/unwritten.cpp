#include "check/program/buffer.hpp"

#include <cstring>

// Which of a buffer's bytes hold no value. The masks miss what code without hooks writes, such as fread or MPI, so a
// byte counts as unwritten only while it still holds the poison too.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

/// They take turns, since data may well repeat any one word. As a float, or together as a double, each is a NaN. As an
/// index it is far out of bounds.
constexpr std::array<std::uint32_t, 2> poisonWords{0xfffb'ade1, 0xfffd'17a9};
/// One byte may well be written with the poison's own, but hardly so many.
constexpr std::size_t witnesses = 16;

unsigned char poisonByte(std::size_t which, std::uintptr_t address) {
    return static_cast<unsigned char>(poisonWords[which] >> address % wordBytes * 8);
}

bool holdsPoison(std::uintptr_t address) {
    unsigned char const byte = *reinterpret_cast<unsigned char const*>(address);
    return byte == poisonByte(0, address) || byte == poisonByte(1, address);
}

} // namespace

void Buffer::poison() const {
    auto* const words = reinterpret_cast<std::uint32_t*>(begin);
    for (std::size_t word = 0, end = ceilDiv(bytes, wordBytes); word < end; ++word) words[word] = poisonWords[word % 2];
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

/// Whether right code may read these bytes of one element: the padding of one that has a value, or bit-fields.
bool Buffer::needsNoValue(std::size_t offset, std::size_t size) const {
    std::size_t const within = offset % element.bytes;
    if ((element.clearPadding == nullptr && element.storesByReading == nullptr) || within + size > element.bytes)
        return false;
    struct alignas(256) Chunk {
        char bytes[256];
    };
    std::vector<Chunk> chunks(ceilDiv(element.bytes, sizeof(Chunk)));
    auto* const model = static_cast<char*>(std::memset(chunks.data(), 1, element.bytes));
    if (element.storesByReading != nullptr && element.storesByReading(model)) return true;
    if (element.clearPadding == nullptr || isUnwritten(offset - within, element.bytes)) return false;
    element.clearPadding(model);
    return std::count(model + within, model + within + size, 1) == 0;
}

bool Buffer::staysUnwritten(Actor& actor, std::size_t offset, std::size_t size) {
    if (!isUnwritten(offset, size) || needsNoValue(offset, size)) return false;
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
            data[to] = poisonByte(to / wordBytes % 2, to);
            history.setWritten(to / wordBytes, 1U << to % wordBytes, 0);
        }
        return;
    }
    forEachWordOf(offset, size, [&](std::size_t word, unsigned mask) {
        history.setWritten(word, mask, source.history.written(word - offset / wordBytes + sourceOffset / wordBytes));
    });
}

void Buffer::unwritePoison(std::size_t offset, std::size_t size) {
    if (!isOurs) return;
    auto const* const words = reinterpret_cast<std::uint32_t const*>(begin);
    for (std::size_t word = ceilDiv(offset, wordBytes); word + 1 < (offset + size) / wordBytes; ++word) {
        if (!std::is_permutation(poisonWords.begin(), poisonWords.end(), words + word)) continue;
        history.setWritten(word, wholeWord, 0);
        history.setWritten(word + 1, wholeWord, 0);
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
