// Threads mix random calls, failures and destruction on queues that they share. Each has a serial model of its own cell
// and of the failures that it is owed. CRIA_MIXED_SECONDS makes it go on with further seeds.
#include "host/work.hpp"

#include <deque>
#include <memory>
#include <random>
#include <set>
#include <sstream>

namespace test {

class MixedWorker {
public:
    MixedWorker(std::vector<Queue> const& shared, unsigned seed)
        : name_{std::to_string(seed) + "#"}, random_{seed}, cell_{filled(shared[0], 1, 0U)} {
        for (Queue const& queue : shared) lanes_.push_back({queue});
        lanes_.push_back({Queue{shared[0].device()}});
    }

    void run(int steps) {
        using Step = void (MixedWorker::*)();
        constexpr Step choices[] = {&MixedWorker::addFromADeadBuffer,
                                    &MixedWorker::addFromADeadBuffer,
                                    &MixedWorker::addThroughTheHost,
                                    &MixedWorker::replay,
                                    &MixedWorker::fail,
                                    &MixedWorker::failAKernel,
                                    &MixedWorker::moveOn,
                                    &MixedWorker::record,
                                    &MixedWorker::waitForAnEvent,
                                    &MixedWorker::replaceOwnQueue,
                                    &MixedWorker::compare};
        for (int step = 0; step < steps; ++step) (this->*choices[below(std::size(choices))])();
        compare();
        for (Lane& lane : lanes_) wait(lane);
    }

private:
    using Names = std::set<std::string>;

    struct Lane {
        Queue queue;
        Names owed{}, heard{};
    };
    struct Recorded {
        onHost::Event event;
        Names before;
        unsigned failuresThen;
    };

    unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
    Lane& lane() { return lanes_[current_]; }
    Queue const& queue() { return lane().queue; }

    unsigned newTerm() {
        unsigned const term = below(1000);
        expected_ += term;
        return term;
    }

    void addFromADeadBuffer() {
        std::size_t const size = 1 + below(3) * 3000;
        auto const terms = below(4) == 0 ? onHost::allocPinned<unsigned>(queue().device(), size)
                                         : onHost::alloc<unsigned>(queue(), size);
        onHost::fill(queue(), terms.subView(0, 1), newTerm());
        queue().enqueue(ThreadSpec{}, AddFirst{terms}, cell_);
    }

    /// The function may be the last owner of its buffer, an event and its queue.
    void addThroughTheHost() {
        auto const terms = onHost::allocPinned<unsigned>(queue().device(), 1);
        queue().enqueueHost([terms, term = newTerm(), own = queue(), event = queue().record()] { terms[0] = term; });
        queue().enqueue(ThreadSpec{}, AddFirst{terms}, cell_);
    }

    void replay() {
        if (!graph_ || below(4) == 0) {
            graphTerm_ = below(1000);
            graph_ = std::make_unique<onHost::Graph>(queue().device(), [&](Queue const& recorder) {
                auto const terms = onHost::allocPinned<unsigned>(recorder.device(), 1);
                recorder.enqueueHost([view = terms.view(), term = graphTerm_] { view[0] = term; });
                recorder.branch().enqueue(ThreadSpec{}, AddFirst{terms}, cell_);
            });
        }
        queue().enqueue(*graph_);
        expected_ += graphTerm_;
    }

    void fail() {
        std::string const name = name_ + std::to_string(failures_++);
        failOnHost(queue(), name);
        lane().owed.insert(name);
    }

    /// On a queue of its own, since a kernel's failures all read alike.
    void failAKernel() {
        Queue const alone{queue().device()};
        onHost::Event const before = alone.record();
        alone.enqueue(ThreadSpec{}, Bad{});
        EXPECT_EQ(failureOf([&] { before.wait(); }), "");
        EXPECT_ERROR(alone.wait(), Bad::text);
    }

    Names unheardIn(Lane const& of) const {
        Names names = of.owed;
        std::erase_if(names, [&](std::string const& name) { return heard_.contains(name); });
        return names;
    }

    void moveOn() {
        Lane const& from = lane();
        current_ = below(lanes_.size());
        queue().waitFor(from.queue.record());
        lane().owed.merge(unheardIn(from));
    }

    void record() {
        if (events_.size() == 4) events_.pop_front();
        events_.push_back({queue().record(), unheardIn(lane()), failures_});
    }

    template <class Action>
    Names hear(Action action) {
        Names names;
        std::istringstream lines{failureOf(action)};
        for (std::string line; std::getline(lines, line);) {
            EXPECT_TRUE(line.find('#') != std::string::npos && line.find(' ') == std::string::npos) << line;
            names.insert(line);
        }
        heard_.insert(names.begin(), names.end());
        return names;
    }

    void waitForAnEvent() {
        if (events_.empty()) return;
        Recorded const& recorded = events_[below(events_.size())];
        Names const names = hear([&] { recorded.event.wait(); });
        EXPECT_TRUE(recorded.event.isComplete());
        for (std::string const& name : recorded.before) EXPECT_TRUE(names.contains(name)) << "an event lost " << name;
        for (unsigned later = recorded.failuresThen; later < failures_; ++later)
            EXPECT_FALSE(names.contains(name_ + std::to_string(later))) << "an event threw a later failure";
    }

    void wait(Lane& of) {
        Names const owed = unheardIn(of);
        Names const names = hear([&] { of.queue.wait(); });
        for (std::string const& name : owed) EXPECT_TRUE(names.contains(name)) << "a queue lost " << name;
        for (std::string const& name : names) EXPECT_TRUE(of.heard.insert(name).second) << name << " came twice";
        of.owed.clear();
    }

    /// With work pending, and perhaps with its last copy in a host function.
    void replaceOwnQueue() {
        Lane& own = lanes_.back();
        wait(own);
        if (&own == &lane()) addThroughTheHost();
        own = {own.queue.branch()};
    }

    void compare() {
        auto const seen = onHost::allocPinned<unsigned>(queue().device(), 1);
        onHost::memcpy(queue(), seen, cell_);
        wait(lane());
        EXPECT_EQ(seen[0], expected_) << "seed " << name_;
    }

    std::string name_;
    std::mt19937 random_;
    onHost::Buffer<unsigned> cell_;
    std::vector<Lane> lanes_;
    std::size_t current_ = 0;
    std::deque<Recorded> events_;
    std::unique_ptr<onHost::Graph> graph_;
    unsigned graphTerm_ = 0, expected_ = 0, failures_ = 0;
    Names heard_;
};

DEVICE_TEST(Mixed, ThreadsKeepToTheirSerialModels) {
    char const* const setting = std::getenv("CRIA_MIXED_SECONDS");
    auto const end =
        std::chrono::steady_clock::now() + std::chrono::seconds{setting == nullptr ? 0 : std::stoi(setting)};
    for (unsigned seed = 0; (seed < 8 || std::chrono::steady_clock::now() < end) && !testing::Test::HasFailure();) {
        std::vector const shared{queue, queue.branch(), queue.branch()};
        std::vector<std::jthread> threads;
        while (threads.size() < 4) threads.emplace_back([&shared, own = seed++] { MixedWorker{shared, own}.run(500); });
    }
}

} // namespace test
