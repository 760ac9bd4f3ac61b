#include "check/site.hpp"

#include "common/fail.hpp"

#include <limits>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

std::string scopeName(unsigned level) {
    constexpr std::array names{"warp", "block", "cluster", "device", "system"};
    return join("scope::", names[level]);
}

std::string Site::text() const {
    std::string const width = scopeName(scope());
    switch (action()) {
    case Action::read:
        return scope() == promisedScope ? "reads as read-only" : "reads";
    case Action::write:
        return "writes";
    case Action::atomicRead:
        return "reads atomically with " + width;
    case Action::atomicWrite:
        return "writes atomically with " + width;
    case Action::copyRead:
        return "copies asynchronously from it";
    case Action::copyWrite:
        return "copies asynchronously to it";
    case Action::fence:
        return "fences with " + width;
    case Action::barrier:
        return "syncs with " + width;
    case Action::splitBarrier:
        return "uses a Barrier of " + width;
    case Action::warpOperation:
        break;
    }
    return "is in a warp operation";
}

SiteId Sites::add(Site site) {
    if (auto const known = ids_.find(site.bits()); known != ids_.end()) return known->second;
    constexpr std::size_t limit = std::numeric_limits<SiteId>::max();
    if (sites_.size() > limit) fail("check follows at most ", limit, " memory instructions in one kernel");
    sites_.push_back(site);
    lines_.push_back(nullptr);
    return ids_[site.bits()] = static_cast<SiteId>(sites_.size() - 1);
}

Line const& Sites::lineOf(SiteId id) {
    if (lines_[id] == nullptr) lines_[id] = &check::lineOf(sites_[id].returnAddress());
    return *lines_[id];
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
