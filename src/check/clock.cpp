#include "check/clock.hpp"

#include <algorithm>

namespace cria::detail::check {

void Clock::destroy(Node* node) noexcept {
    if (node->isLeaf) delete static_cast<Clocks::Leaf*>(node);
    else delete static_cast<Clocks::Branch*>(node);
}

Clocks::Clocks(std::uint64_t keys) {
    while (keys > std::uint64_t{1} << (leafBits + height_ * branchBits)) ++height_;
}

std::size_t Clocks::slot(std::uint64_t key, unsigned height) {
    return height == 0 ? key % (1U << leafBits) : (key >> (leafBits + (height - 1) * branchBits)) % (1U << branchBits);
}

std::uint32_t Clocks::at(Clock const& clock, std::uint64_t key) const {
    Clock const* part = &clock;
    for (unsigned height = height_; height > 0 && !part->empty(); --height)
        part = &branch(*part).children[slot(key, height)];
    return part->empty() ? 0 : leaf(*part).times[slot(key, 0)];
}

Clock Clocks::raised(Clock const& clock, std::uint64_t key, std::uint32_t time) const {
    return at(clock, key) >= time ? clock : copyPath(clock, height_, key, time);
}

Clock Clocks::copyPath(Clock const& clock, unsigned height, std::uint64_t key, std::uint32_t time) {
    if (height == 0) {
        Clock result{new Leaf{{1, true}, {}}};
        if (!clock.empty()) leaf(result).times = leaf(clock).times;
        leaf(result).times[slot(key, 0)] = time;
        return result;
    }
    Clock result{clock.empty() ? new Branch{{1, false}, {}} : new Branch{{1, false}, branch(clock).children}};
    Clock& child = branch(result).children[slot(key, height)];
    child = copyPath(child, height - 1, key, time);
    return result;
}

// A join that adds nothing to one side returns that side, which keeps the nodes shared.

Clock Clocks::joinedLeaves(Clock const& a, Clock const& b) {
    decltype(Leaf::times) times;
    for (std::size_t i = 0; i < times.size(); ++i) times[i] = std::max(leaf(a).times[i], leaf(b).times[i]);
    if (times == leaf(b).times) return b;
    if (times == leaf(a).times) return a;
    return Clock{new Leaf{{1, true}, times}};
}

Clock Clocks::joinedBranches(Clock const& a, Clock const& b) {
    decltype(Branch::children) children;
    bool isA = true;
    bool isB = true;
    for (std::size_t i = 0; i < children.size(); ++i) {
        children[i] = joined(branch(a).children[i], branch(b).children[i]);
        isA = isA && children[i].is(branch(a).children[i]);
        isB = isB && children[i].is(branch(b).children[i]);
    }
    if (isB) return b;
    if (isA) return a;
    return Clock{new Branch{{1, false}, std::move(children)}};
}

Clock Clocks::joined(Clock const& a, Clock const& b) {
    if (a.empty() || a.is(b)) return b;
    if (b.empty()) return a;
    constexpr unsigned memoBits = 10;
    if (memos_.empty()) memos_.resize(std::size_t{1} << memoBits);
    std::uint64_t const pair =
        reinterpret_cast<std::uintptr_t>(a.node_) * 31 + reinterpret_cast<std::uintptr_t>(b.node_);
    Memo& memo = memos_[pair * 0x9e37'79b9'7f4a'7c15U >> (64 - memoBits)];
    if (!memo.a.is(a) || !memo.b.is(b)) memo = {a, b, a.node_->isLeaf ? joinedLeaves(a, b) : joinedBranches(a, b)};
    return memo.result;
}

} // namespace cria::detail::check
