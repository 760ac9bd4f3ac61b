#include "check/program/history.hpp"

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

/// Whether the two race unless something orders them.
bool conflict(Stamp const& a, Stamp const& b) {
    if (!a.site.writes() && !b.site.writes()) return false;
    if (!a.site.isAtomic() || !b.site.isAtomic()) return true;
    return std::min(a.site.scope(), b.site.scope()) <
           (a.deed->isOnHost() || b.deed->isOnHost() ? systemLevel : deviceLevel);
}

/// Whether whatever races with `old` races with `access` too, if that comes after it.
bool standsFor(Stamp const& access, Stamp const& old) {
    if (!access.site.isAtomic()) return access.site.writes() || !old.site.writes();
    return access.site.action() == old.site.action() && access.site.scope() == old.site.scope() &&
           access.deed->isOnHost() == old.deed->isOnHost();
}

} // namespace

void History::recordRange(Actor& actor, std::size_t offset, std::size_t bytes, Site site) {
    forEachWordOf(offset, bytes, [&](std::size_t word, unsigned mask) {
        std::uint32_t const before = at(word);
        Shortcut& shortcut = shortcutFor(actor, before, mask, site);
        set(word,
            leads(shortcut, actor, before, mask, site) ? shortcut.after : change(actor, word, mask, site, shortcut));
    });
}

std::uint32_t History::change(Actor& actor, std::size_t word, unsigned mask, Site site, Shortcut& shortcut) {
    if (sets_.size() > std::max({limit_, words_.size() / 256, std::size_t{256}})) sweep();
    std::uint32_t const before = at(word);
    Stamp access{actor.track, actor.times[actor.track], site, mask, actor.deed};
    std::vector<Stamp> stamps = byNumber_[before >> maskBits]->first;
    bool repeatable = true;
    unsigned needed = mask;
    for (Stamp& old : stamps) {
        if ((old.bytes & mask) == 0) continue;
        bool const ordered = actor.knows(old.track, old.time);
        bool const races = !ordered && conflict(old, access);
        if (races && reportCrossing(actor, buffer_, word, old, access)) repeatable = false;
        if (old.track == access.track && old.time == access.time && standsFor(old, access)) needed &= ~old.bytes;
        else if ((ordered || races) && standsFor(access, old)) old.bytes &= ~mask;
    }
    std::erase_if(stamps, [](Stamp const& stamp) { return stamp.bytes == 0; });

    auto const twin = std::ranges::find_if(stamps, [&](Stamp const& old) {
        return old.track == access.track && old.time == access.time && old.site == site;
    });
    access.bytes = needed;
    if (twin != stamps.end()) twin->bytes |= needed;
    else if (needed != 0) stamps.push_back(access);
    std::sort(stamps.begin(), stamps.end());

    std::uint32_t const after = numberOf(stamps) << maskBits | (before & wholeWord) | (site.writes() ? mask : 0);
    if (repeatable) shortcut = {keyOf(site, mask), actor.epoch, tag_, before, after};
    return after;
}

std::uint32_t History::numberOf(std::vector<Stamp> const& stamps) {
    auto const [entry, isNew] = sets_.try_emplace(stamps);
    if (!isNew) return entry->second;
    if (spare_.empty()) {
        if (byNumber_.size() >> (32 - maskBits) != 0) fail("check follows at most 2^28 different pasts in one buffer");
        spare_.push_back(static_cast<std::uint32_t>(byNumber_.size()));
        byNumber_.emplace_back();
    }
    entry->second = spare_.back();
    spare_.pop_back();
    byNumber_[entry->second] = entry;
    return entry->second;
}

/// Drops the sets that no word has.
void History::sweep() {
    tag_ = freshNumber();
    std::vector<char> used(byNumber_.size());
    used[0] = 1;
    for (std::size_t word = 0; word < words_.size(); ++word) used[at(word) >> maskBits] = 1;
    std::erase_if(sets_, [&](auto const& entry) {
        if (used[entry.second] == 0) spare_.push_back(entry.second);
        return used[entry.second] == 0;
    });
    limit_ = 2 * sets_.size();
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
