#include "common/fail.hpp"
#include "common/timeline.hpp"

#include <span>
#include <utility>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {

void Timelines::add(Timeline& timeline) {
    std::scoped_lock const lock{mutex_};
    timeline.inAll_ = all_.insert(all_.end(), &timeline);
    ++count_;
}

void Timelines::remove(Timeline& timeline) {
    std::scoped_lock const lock{mutex_};
    all_.erase(timeline.inAll_);
    --count_;
    if (auto const place = std::exchange(timeline.inUsed_, {})) used_.erase(*place);
    if (timeline.exposed_) std::erase(exposed_, &timeline);
    timeline.lastUse_ = 0;
}

void Timelines::expose(Timeline& timeline) {
    std::scoped_lock const lock{mutex_};
    if (!timeline.exposed_.exchange(true)) exposed_.push_back(&timeline);
}

void Timelines::noteUse(Timeline& timeline) {
    std::scoped_lock const lock{mutex_};
    timeline.lastUse_ = births_.load();
    if (timeline.inUsed_) used_.splice(used_.begin(), used_, *timeline.inUsed_);
    else timeline.inUsed_ = used_.insert(used_.begin(), &timeline);
}

// A submission counts itself and then reads lastUse_, without the lock. So either it is seen here, or it sees the 0.
void Timelines::noteIdle(Timeline& timeline) {
    std::scoped_lock const lock{mutex_};
    std::uint64_t const lastUse = timeline.lastUse_.exchange(0);
    if (timeline.completed_ < timeline.submitted_) timeline.lastUse_ = lastUse;
    else if (auto const place = std::exchange(timeline.inUsed_, {})) used_.erase(*place);
}

void Timelines::noteHolder(Timeline& timeline) {
    std::scoped_lock const lock{mutex_};
    if (!std::exchange(timeline.isHolder_, true)) holders_.push_back(timeline.weak_from_this());
}

Timelines::List Timelines::usedSince(std::uint64_t birth, std::size_t most) {
    List found;
    std::scoped_lock const lock{mutex_};
    for (Timeline* const timeline : std::span{exposed_}.first(std::min(most, exposed_.size())))
        found.push_back(timeline->shared_from_this());
    for (auto next = used_.begin(); next != used_.end() && found.size() < most && (*next)->lastUse_ >= birth; ++next)
        if (!(*next)->exposed_) found.push_back((*next)->shared_from_this());
    return found;
}

Timelines::List Timelines::all() {
    List found;
    std::scoped_lock const lock{mutex_};
    for (Timeline* const timeline : all_) found.push_back(timeline->shared_from_this());
    return found;
}

void Timelines::pollNextHolder() {
    std::shared_ptr<Timeline> holder;
    for (std::scoped_lock const lock{mutex_}; !holder && !holders_.empty(); holders_.pop_front()) {
        holder = holders_.front().lock();
        if (holder) holder->isHolder_ = false;
    }
    // Another device may be lost, which is no failure of the call that polls.
    if (holder)
        cleanUp([&] {
            if (holder->poll()) noteHolder(*holder);
        });
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
