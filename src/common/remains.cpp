#include "common/remains.hpp"

#include "common/fail.hpp"
#include "common/pool.hpp"
#include "common/watching.hpp"

#include <chrono>
#include <thread>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {
namespace {

struct Holding {
    static constexpr char const* name = "holding";
    static constexpr bool renewedByFork = true;

    std::atomic<std::size_t> bytes{0};
    std::atomic<std::size_t> excused{0}; ///< of those, what seems to wait for a blocked queue
};

/// Dead blocks that many queues may still use. Asking each queue once for them all keeps a block's share small.
struct Batch {
    static constexpr char const* name = "batch";
    static constexpr bool renewedByFork = true;
    static constexpr std::size_t fewQueues = 4, blocksForEachQueue = 4, mostBytes = std::size_t{64} << 20;

    std::mutex mutex;
    std::vector<std::shared_ptr<Remains>> blocks;
    std::uint64_t firstBirth = 0;
    std::atomic<std::size_t> count{0}, bytes{0};
};

void addToBatch(std::shared_ptr<Remains> const& remains, std::uint64_t birth) {
    Batch& batch = processWide<Batch>();
    std::scoped_lock const lock{batch.mutex};
    batch.firstBirth = batch.blocks.empty() ? birth : std::min(birth, batch.firstBirth);
    batch.blocks.push_back(remains);
    ++batch.count;
    batch.bytes += remains->block.bytes;
}

/// `home` may be null.
void handTo(Timelines::List users, std::shared_ptr<Remains> const& remains, Timeline* home) try {
    // The home queue's next allocation can then reuse the memory at once. Behind another queue's work it would be out
    // of everyone's reach, and out of the budget's sight.
    auto const releaseInOrder = [&] {
        MemoryBlock const& block = remains->block;
        if (home == nullptr || users.size() > 1 || (!users.empty() && users[0].get() != home)) return false;
        if (poolingOf(block.kind, block.device) != Pooling::driver || !home->releaseInOrder(block)) return false;
        // The pool gives it to other queues only once the host has seen this one get that far. Hundreds of queues can
        // each keep a small block, but for a large one later allocations keep looking.
        if (remains->take().bytes >= std::size_t{32} << 20) home->hold(remains);
        return true;
    };
    if (releaseInOrder()) return;
    if (std::erase_if(users, [](auto const& user) { return user->isIdle(); }) != 0 && releaseInOrder()) return;
    for (auto const& user : users) user->hold(remains);
} catch (...) {
    // A device is lost or shutting down. Nothing tells whether another one's work has ended, so the memory leaks.
    remains->takeAll();
    throw;
}

void retireBatch() {
    Batch& batch = processWide<Batch>();
    if (batch.count == 0) return;
    auto const all = std::make_shared<Remains>(MemoryBlock{}, nullptr);
    std::unique_lock lock{batch.mutex};
    all->batch.swap(batch.blocks);
    batch.count = batch.bytes = 0;
    std::uint64_t const birth = batch.firstBirth;
    lock.unlock();
    cleanUp([&] { handTo(Timelines::instance().usedSince(birth), all, nullptr); });
}

} // namespace

// No allocation could reuse a user's memory, so it does not count.
Remains::Remains(MemoryBlock const& memory, std::shared_ptr<HostTask> usersDeleter)
    : block{memory}, deleter{std::move(usersDeleter)} {
    if (isOurs()) processWide<Holding>().bytes += block.bytes;
}

Remains::~Remains() {
    cleanUp([this] {
        if (deleter) {
            noteForeignMemory(block.data, block.bytes, false);
            deleter->run();
        } else {
            giveBack(takeAll());
        }
    });
}

MemoryBlock Remains::take() {
    processWide<Holding>().bytes -= block.bytes;
    return std::exchange(block, {});
}

std::vector<MemoryBlock> Remains::takeAll() {
    std::vector<MemoryBlock> blocks;
    if (isOurs() && block.data != nullptr) blocks.push_back(take());
    for (auto const& further : std::exchange(batch, {})) blocks.push_back(further->take());
    return blocks;
}

void retire(MemoryBlock const& block, std::shared_ptr<HostTask> deleter, std::uint64_t birth, Timeline* home) {
    auto const remains = std::make_shared<Remains>(block, std::move(deleter));
    // A user may be waiting for their deleter.
    std::size_t const most = remains->isOurs() ? Batch::fewQueues : SIZE_MAX - 1;
    Timelines::List users = Timelines::instance().usedSince(birth, most + 1);
    if (users.size() > most) addToBatch(remains, birth);
    else handTo(std::move(users), remains, home);
}

void retireBatchIfFull() {
    Batch const& batch = processWide<Batch>();
    if (batch.count >= Batch::blocksForEachQueue * Timelines::instance().count() || batch.bytes >= Batch::mostBytes)
        retireBatch();
}

bool releaseEnded() {
    retireBatch();
    bool more = false;
    for (auto const& timeline : Timelines::instance().all())
        cleanUp([&] { more = timeline->poll() || timeline->isReleasing() || more; });
    return more;
}

// The queues may be waiting for the caller, who has every right to go on. So what is held when they stall is excused,
// with more patience each time, up to a second.
void waitForRoom() {
    using Clock = std::chrono::steady_clock;
    Holding& holding = processWide<Holding>();
    std::size_t const budget = holdingBudget();
    auto lastRelease = Clock::time_point::max();
    for (std::size_t before = 0;;) {
        std::size_t const held = holding.bytes, excused = std::min(held, holding.excused.load());
        holding.excused = excused;
        if (held - excused <= budget) return;
        if (held < before || before == 0) lastRelease = Clock::now();
        else std::this_thread::sleep_for(std::chrono::microseconds{50});
        before = held;
        if (!releaseEnded() || Clock::now() - lastRelease >
                                   std::chrono::milliseconds{250} * std::min<std::size_t>(1 + excused / budget, 4)) {
            holding.excused = holding.bytes.load();
            return;
        }
    }
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
