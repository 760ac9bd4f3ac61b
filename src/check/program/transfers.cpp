#include "check/program/transfers.hpp"

#include "check/program/buffers.hpp"

#include <cstring>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

/// The source or the destination.
class Side {
public:
    Side(Actor& actor, Action action, Range extent) : actor_{actor}, site_{nullptr, action} {
        buffer = bufferNear(extent.begin);
        if (!buffer) buffer = bufferNear(extent.begin + extent.bytes - 1);
        if (buffer && !buffer->isOurs && !buffer->holds(extent.begin, extent.bytes)) buffer = nullptr;
        auto refusal = buffer ? buffer->refusal(*actor.deed, extent.begin, extent.bytes) : std::nullopt;
        if (!refusal) return;
        refusal->parties = {actor.deed->partyAt(site_)};
        refusal->endsWork = true;
        actor.report(*refusal);
        isRefused = true;
    }

    [[nodiscard]] std::size_t offsetOf(void const* row) const {
        return reinterpret_cast<std::uintptr_t>(row) - buffer->begin;
    }

    /// Calls `then` before any other actor can follow.
    template <class Then>
    void touch(void const* row, std::size_t bytes, Then then) const {
        if (!buffer) return then();
        std::scoped_lock const lock{buffer->history};
        buffer->history.recordRange(actor_, offsetOf(row), bytes, site_);
        then();
        actor_.overwrites.compare();
    }

    std::shared_ptr<Buffer> buffer; ///< none, for the host's own memory
    bool isRefused = false;

private:
    Actor& actor_;
    Site site_;
};

Range extentOf(CopyPlan const& plan, void const* start, std::ptrdiff_t CopyPlan::Dimension::* pitch) {
    Range extent{reinterpret_cast<std::uintptr_t>(start), plan.rowBytes};
    for (CopyPlan::Dimension const& dimension : plan.dimensions) {
        std::size_t const reach = (dimension.count - 1) * static_cast<std::size_t>(std::abs(dimension.*pitch));
        if (dimension.*pitch < 0) extent.begin -= reach;
        extent.bytes += reach;
    }
    return extent;
}

} // namespace

void copy(Actor& actor, CopyPlan const& plan) {
    Side const from{actor, Action::read, extentOf(plan, plan.from, &CopyPlan::Dimension::fromPitch)};
    Side const to{actor, Action::write, extentOf(plan, plan.to, &CopyPlan::Dimension::toPitch)};
    if (from.isRefused || to.isRefused) return;
    std::size_t const bytes = plan.rowBytes;
    plan.forEach(CopyPlan::row, [&](char* target, char const* source) {
        from.touch(source, bytes, [] {});
        to.touch(target, bytes, [&] {
            std::memmove(target, source, bytes);
            if (!to.buffer) return;
            if (from.buffer) to.buffer->takeWritten(to.offsetOf(target), *from.buffer, from.offsetOf(source), bytes);
            else to.buffer->unwritePoison(to.offsetOf(target), bytes);
        });
    });
}

void setBytes(Actor& actor, void* to, unsigned char value, std::size_t bytes) {
    Side const side{actor, Action::write, {reinterpret_cast<std::uintptr_t>(to), bytes}};
    if (!side.isRefused) side.touch(to, bytes, [&] { std::memset(to, value, bytes); });
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
