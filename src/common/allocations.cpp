#include "common/allocations.hpp"

#include "common/fail.hpp"
#include "common/lifetime.hpp"
#include "common/remains.hpp"
#include "common/watching.hpp"

#include <map>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {
namespace {

using ByStart = std::multimap<std::uintptr_t, Allocation*, std::greater<>>;

struct LiveAllocations {
    static constexpr char const* name = "live allocations";

    std::mutex mutex;
    ByStart ours;
    ByStart users; ///< these may overlap any other
};

class LiveAllocation final : public Allocation {
public:
    // The user's memory may be in work that was enqueued before cria heard of it, and a host function that is
    // already enqueued may be handed a view of the host's.
    LiveAllocation(MemoryBlock const& memory, std::size_t size, std::shared_ptr<HostTask> deleter,
                   std::weak_ptr<Timeline> home)
        : Allocation{memory.data, size}, block{memory}, deleter_{std::move(deleter)}, home_{std::move(home)},
          birth_{deleter_ || hostReaches(memory.kind) ? 0 : Timelines::instance().newBirth()} {
        if (deleter_) noteForeignMemory(data, bytes, true);
        std::scoped_lock const lock{processWide<LiveAllocations>().mutex};
        entry_ = index().emplace(reinterpret_cast<std::uintptr_t>(data), this);
    }

    ~LiveAllocation() override {
        {
            std::scoped_lock const lock{processWide<LiveAllocations>().mutex};
            index().erase(entry_);
        }
        cleanUp([this] {
            if (!deleter_) noteDropped(data);
            retire(block, std::move(deleter_), birth_, home_.lock().get());
            tidyUp();
        });
    }

    MemoryBlock const block;

private:
    [[nodiscard]] ByStart& index() const {
        return deleter_ ? processWide<LiveAllocations>().users : processWide<LiveAllocations>().ours;
    }

    std::shared_ptr<HostTask> deleter_;
    std::weak_ptr<Timeline> home_;
    std::uint64_t birth_;
    ByStart::iterator entry_;
};

} // namespace

Handle<Allocation> makeAllocation(MemoryBlock const& block, std::size_t bytes, std::shared_ptr<HostTask> deleter,
                                  std::weak_ptr<Timeline> home) {
    return Handle<Allocation>{new LiveAllocation{block, bytes, std::move(deleter), std::move(home)}};
}

std::vector<Handle<Allocation>> allocationsAt(void const* address) {
    auto const wanted = reinterpret_cast<std::uintptr_t>(address);
    auto& [mutex, ours, users] = processWide<LiveAllocations>();
    std::vector<Handle<Allocation>> found;
    std::scoped_lock const lock{mutex};
    auto const reaches = [&](ByStart::iterator entry) { return wanted - entry->first <= entry->second->bytes; };
    auto const retain = [&](Allocation* allocation) {
        if (Counted::tryToRetain(*allocation)) found.emplace_back(allocation);
    };
    for (auto entry = ours.lower_bound(wanted); entry != ours.end() && reaches(entry); ++entry) retain(entry->second);
    for (auto entry = users.lower_bound(wanted); entry != users.end(); ++entry)
        if (reaches(entry)) retain(entry->second);
    return found;
}

MemoryBlock const& blockOf(Allocation const& allocation) {
    return static_cast<LiveAllocation const&>(allocation).block;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
