#include "check/program/buffers.hpp"
#include "check/program/host.hpp"

// What a host thread or a host function does to a buffer. Nothing here can stop it.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

Buffer* find(HostThread& thread, std::uintptr_t address) {
    for (auto const& buffer : thread.recent)
        if (buffer && buffer->holds(address, 1) && !buffer->isReleased) return buffer.get();
    auto const buffer = bufferNear(address);
    return buffer ? (thread.recent[thread.lookUps++ % thread.recent.size()] = buffer).get() : nullptr;
}

} // namespace

Buffer* admitOnHost(Hidden const& hidden, void const* pointer, std::size_t bytes, Site site, bool reads) {
    auto const address = reinterpret_cast<std::uintptr_t>(pointer);
    Buffer* const buffer = find(hidden.thread(), address);
    if (buffer == nullptr || (!buffer->isOurs && !buffer->holds(address, bytes))) return nullptr;
    OnHost const self{hidden};
    Actor& actor = self.actor;
    auto const isFirst = [&](Kind kind) { return actor.isFirst({static_cast<std::uint64_t>(kind), site.bits()}); };
    if (auto refusal = buffer->refusal(*actor.deed, address, bytes)) {
        if (!isFirst(refusal->kind)) return nullptr;
        refusal->parties = {actor.deed->partyAt(site)};
        actor.report(*refusal);
        return nullptr;
    }
    if (buffer->isOnDevice) {
        if (isFirst(Kind::deviceMemoryOnHost))
            actor.report({Kind::deviceMemoryOnHost,
                          {actor.deed->partyAt(site)},
                          "The host cannot reach memory from alloc or upload on a GPU. Use download, mirror or memcpy, "
                          "or get the buffer from allocPinned or allocManaged.",
                          buffer->partyAt(address)});
        return nullptr;
    }
    if (reads && buffer->readsNothing(actor, address - buffer->begin, bytes) && isFirst(Kind::uninitialisedGlobal))
        actor.report(uninitialisedRead(actor.deed->partyAt(site), *buffer, address));
    return buffer;
}

void hostAccess(void const* address, std::size_t bytes, Site site) {
    Hidden const hidden;
    if (!hidden || bytes == 0) return;
    Buffer* const buffer = admitOnHost(hidden, address, bytes, site, !site.writes());
    if (buffer == nullptr) return;
    OnHost const self{hidden};
    std::scoped_lock const lock{buffer->history};
    buffer->history.recordRange(self.actor, reinterpret_cast<std::uintptr_t>(address) - buffer->begin, bytes, site);
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
