#include "check/program/host.hpp"
#include "check/program/transfers.hpp"
#include "check/report/journal.hpp"
#include "common/span.hpp"
#include "cpu/stream.hpp"

#include <deque>

// The CPU's streams, with an actor each. Only what the manual promises makes an edge: the runtime's own looks at a
// stream make none, so the verdict does not depend on which work happened to end first.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime {
namespace check {
namespace {

/// Without a deed it only passes clocks on.
struct Errand {
    std::optional<Deed> deed;
    std::function<void(Actor&)> run;
};

/// Where and when an errand runs.
struct Turn {
    Actor& actor;
    std::string name;
    std::uint64_t sequence;
    Faults* const* faults;
};

void run(Errand const& errand, Turn const& turn) {
    Actor& actor = turn.actor;
    if (!errand.deed) return errand.run(actor);
    Hidden const hidden;
    auto const deed = std::make_shared<Deed>(*errand.deed);
    deed->actor = turn.name;
    deed->sequence = turn.sequence;
    actor.deed = deed;
    actor.shortcuts = &hidden.thread().shortcuts;
    actor.seen.clear();
    actor.fenced.clear();
    actor.tick();
    hidden.thread().acting = &actor;
    try {
        errand.run(actor);
    } catch (std::exception const& error) {
        printFailure(error);
        Span::reportingTo(turn.faults).post(std::current_exception(), true);
    }
    hidden.thread().acting = nullptr;
    actor.conclude(turn.faults);
}

Times timesOfHost() {
    Hidden const hidden;
    return OnHost{hidden}.actor.times;
}

/// A marker that tells whoever sees it complete all that came before it.
struct Moment final : Marker {
    bool isComplete() override {
        Hidden const hidden;
        if (!inner->isComplete()) return false;
        OnHost{hidden}.actor.learn(*times);
        return true;
    }
    bool hasPassed() override { return inner->isComplete(); }
    void wait() override {
        Hidden const hidden;
        concludeOnHost();
        inner->wait();
        OnHost{hidden}.actor.learn(*times);
    }
    double secondsSince(Marker& start) override { return inner->secondsSince(*static_cast<Moment&>(start).inner); }

    [[nodiscard]] Errand keeping() const {
        return {{}, [kept = times](Actor& actor) { *kept = actor.times; }};
    }
    [[nodiscard]] Errand joining() const {
        return {{}, [kept = times](Actor& actor) { actor.learn(*kept); }};
    }

    std::shared_ptr<Marker> inner; ///< none in a graph
    std::shared_ptr<Times> times = std::make_shared<Times>();
};

class ErrandStream : public Stream {
public:
    void launch(runtime::Launch const& launch) override {
        submitAs(
            Deed::Kind::kernel, [step = cpu::stepOf(launch)](Actor& /*actor*/) { step(); },
            nameOf(launch.kernel, launch.shape.label));
    }
    void copy(CopyPlan const& plan) override {
        submitAs(Deed::Kind::copy, [plan](Actor& actor) { check::copy(actor, plan); });
    }
    void setBytes(void* to, unsigned char value, std::size_t bytes) override {
        submitAs(Deed::Kind::fill, [=](Actor& actor) { check::setBytes(actor, to, value, bytes); });
    }
    void callOnHost(HostFunction function) override {
        submitAs(Deed::Kind::hostFunction, [function = std::move(function)](Actor& actor) {
            noteHostFunction(actor.deed->sequence, true);
            Hidden{}.show([&] { function(true); });
            noteHostFunction(actor.deed->sequence, false);
        });
    }

    virtual void submit(Errand errand) = 0;

private:
    void submitAs(Deed::Kind kind, std::function<void(Actor&)> step, std::string const& name = {}) {
        Hidden const hidden;
        submit({Deed{.kind = kind, .name = name, .enqueued = CallStack::here()}, std::move(step)});
    }
};

class WatchedStream final : public ErrandStream {
public:
    WatchedStream() : name_{join("queue ", ++processWide<Count>().queues)}, actor_{timesOfHost()} {}

    void reportTo(Faults* const* faults) override { faults_ = faults; }
    std::shared_ptr<Marker> probe() override { return inner_->mark(false); }
    bool isIdle() override { return inner_->isIdle(); }

    std::shared_ptr<Marker> mark(bool timed) override {
        Hidden const hidden;
        auto const moment = std::make_shared<Moment>();
        submit(moment->keeping());
        moment->inner = inner_->mark(timed);
        return moment;
    }

    void waitFor(std::shared_ptr<Marker> const& marker) override {
        Hidden const hidden;
        auto const& moment = static_cast<Moment const&>(*marker);
        inner_->waitFor(moment.inner);
        submit(moment.joining());
    }

    void wait() override {
        Hidden const hidden;
        if (hidden.thread().acting != nullptr) return; // its work has called exit
        Moment moment;
        inner_->callOnHost([this, keep = moment.keeping()](bool /*wanted*/) { keep.run(actor_); });
        moment.inner = inner_->mark(false);
        moment.wait();
    }

    /// Runs `work` after all that the caller has done.
    void inTurn(Faults* const* faults, std::function<void(Turn const&)> work) {
        Hidden const hidden;
        concludeOnHost();
        inner_->callOnHost([this, faults, work = std::move(work), before = OnHost{hidden}.release(),
                            sequence = beginPending()](bool /*wanted*/) {
            actor_.learn(before);
            work({actor_, name_, sequence, faults});
            endPending(sequence);
        });
    }

    void submit(Errand errand) override {
        inTurn(faults_, [errand = std::move(errand)](Turn const& turn) { run(errand, turn); });
    }

private:
    struct Count {
        static constexpr char const* name = "count of queues";
        std::atomic<std::uint64_t> queues{0};
    };

    std::string name_;
    Actor actor_;
    Faults* const* faults_ = nullptr;
    std::shared_ptr<Stream> inner_ = cpu::createHostStream(); ///< ends first
};

/// The branches run in the order of the recording, but each is an actor.
class WatchedTape final : public Tape {
public:
    Stream& addStream() override {
        Hidden const hidden;
        return branches_.emplace_back(*this);
    }
    [[nodiscard]] Faults* const* faults() const override { return &faults_; }
    void finish() override {}
    void replayOn(Stream& stream, Faults* const* faults) override {
        static_cast<WatchedStream&>(stream).inTurn(faults, [this](Turn const& turn) {
            faults_ = *turn.faults;
            for (auto const& [branch, errand] : errands_)
                run(errand, {branch->actor ? *branch->actor : turn.actor, branch->name + turn.name, turn.sequence,
                             turn.faults});
        });
    }

private:
    struct Branch final : ErrandStream {
        explicit Branch(WatchedTape& owner) : tape{owner} {
            if (tape.branches_.empty()) return;
            name = join("branch ", tape.branches_.size(), " of ", name);
            actor.emplace(timesOfHost());
        }

        std::shared_ptr<Marker> mark(bool /*timed*/) override {
            auto const moment = std::make_shared<Moment>();
            submit(moment->keeping());
            return moment;
        }
        void waitFor(std::shared_ptr<Marker> const& marker) override {
            submit(static_cast<Moment&>(*marker).joining());
        }
        void submit(Errand errand) override { tape.errands_.emplace_back(this, std::move(errand)); }

        WatchedTape& tape;
        std::string name = "a Graph on ";
        std::optional<Actor> actor; ///< the trunk is the queue that replays it
    };

    std::deque<Branch> branches_;
    std::vector<std::pair<Branch*, Errand>> errands_;
    Faults* faults_ = nullptr;
};

} // namespace
} // namespace check

std::shared_ptr<Stream> createStream(int /*device*/, Priority /*priority*/) {
    check::Hidden const hidden;
    check::Journal::instance().open();
    return std::make_shared<check::WatchedStream>();
}

std::unique_ptr<Tape> createTape(int /*device*/) { return std::make_unique<check::WatchedTape>(); }

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime
