#include "fuzz/plan.hpp"

#include "atomic/model.hpp"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <future>

namespace test::fuzz {
namespace {

struct Cell {
    std::uint8_t type;
    std::uint16_t offset;
    int scopeWidth;    ///< of the threads that may touch it
    std::size_t owner; ///< one of those
    std::vector<unsigned> variants;
};

class Plan {
public:
    Plan(std::vector<Program> const& programs, onHost::DeviceProperties const& device, unsigned seed)
        : random_{seed}, program_{programs[below(programs.size())]}, warpSize_{device.warpSize} {
        inShared_ = program_.where == Where::either ? below(2) == 0 : program_.where == Where::shared;
        spec_.blocks = below(200) == 0 ? device.multiprocessors : pick({1, 2, 5});
        spec_.threads = pick({1 + below(100), 31, 32, 64, 65, 255});
        for (std::size_t left = pick({1, 2, 3, 13, 40}); left > 0; --left) addCell();
        before_.resize(rows() * rowWords());
        for (unsigned& word : before_) word = static_cast<unsigned>(random_());
        forEachCell([&](std::size_t row, Cell const& cell) {
            Word const start = firstOf(cell).fromDouble(50);
            std::memcpy(at(before_, row, cell), &start, firstOf(cell).bytes);
        });

        drifts_.resize(rows() * cells_.size());
        std::size_t const most = pick({2, 4, 9});
        bool const evenly = below(4) == 0;
        for (std::size_t thread = 0; thread < spec_.blocks * spec_.threads; ++thread) {
            addSteps(thread, evenly ? most : below(most));
            starts_.push_back(static_cast<unsigned>(steps_.size()));
        }
    }

    /// What is wrong, or nothing.
    std::string run(Queue const& queue) {
        auto const memory = onHost::upload(queue, before_);
        auto const starts = onHost::upload(queue, starts_);
        auto const steps = onHost::upload(queue, steps_);
        spec_.sharedBytes = inShared_ ? 4 * rowWords() : 0;
        program_.launch(queue, spec_, {{memory.data(), Vec{rows(), rowWords()}}, starts, steps, inShared_});
        auto after = onHost::download(queue, memory);
        onHost::memcpy(queue, steps_, steps);

        std::vector<Chain> chains(drifts_.size());
        for (auto const& [step, chain] : made_)
            chains[chain].add(Model{subjectOf(steps_[step])}, steps_[step].old, steps_[step].operand);
        std::string wrong;
        auto chain = chains.begin();
        forEachCell([&](std::size_t row, Cell const& cell) {
            Word last = 0;
            std::memcpy(&last, at(after, row, cell), firstOf(cell).bytes);
            std::memcpy(at(after, row, cell), at(before_, row, cell), firstOf(cell).bytes);
            if (!(chain++)->leads(firstOf(cell).fromDouble(50), last))
                wrong = "no serial order at byte " + std::to_string(cell.offset);
        });
        if (after != before_) wrong = "a byte between the cells changed";
        return wrong.empty() ? wrong : program_.name + (inShared_ ? ", in shared memory: " : ": ") + wrong;
    }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }
    std::size_t pick(std::vector<std::size_t> const& choices) { return choices[below(choices.size())]; }

    [[nodiscard]] std::size_t rows() const { return inShared_ ? std::size_t{spec_.blocks} : 1; }
    [[nodiscard]] std::size_t rowWords() const { return ceilDiv(bytes_, 8U) * 2; }
    [[nodiscard]] Subject const& firstOf(Cell const& cell) const { return program_.variantsOfTypes[cell.type][0]; }
    [[nodiscard]] Subject const& subjectOf(Step const& step) const {
        return program_.variantsOfTypes[step.type][step.variant];
    }

    char* at(std::vector<unsigned>& memory, std::size_t row, Cell const& cell) const {
        return reinterpret_cast<char*>(&memory[row * rowWords()]) + cell.offset;
    }

    template <class Visit>
    void forEachCell(Visit visit) const {
        for (std::size_t row = 0; row < rows(); ++row)
            for (Cell const& cell : cells_) visit(row, cell);
    }

    /// Cells are mostly adjacent, so that narrow ones share a word.
    void addCell() {
        auto const type = static_cast<std::uint8_t>(below(program_.variantsOfTypes.size()));
        auto const& variants = program_.variantsOfTypes[type];
        std::size_t const size = variants[0].bytes;
        std::size_t const offset = (ceilDiv(bytes_, size) + below(4) / 3) * size;
        bytes_ = offset + size;

        Cell cell{
            type, static_cast<std::uint16_t>(offset), scope::System::width, below(spec_.blocks * spec_.threads), {}};
        for (std::size_t left = pick({1, 1, 2, 5}); left > 0; --left) {
            cell.variants.push_back(static_cast<unsigned>(below(variants.size())));
            cell.scopeWidth = std::min(cell.scopeWidth, variants[cell.variants.back()].scopeWidth);
        }
        cells_.push_back(cell);
    }

    [[nodiscard]] bool mayTouch(Cell const& cell, std::size_t thread) const {
        if (cell.scopeWidth >= scope::Device::width) return true;
        if (!inShared_ && thread / spec_.threads != cell.owner / spec_.threads) return false;
        return cell.scopeWidth > scope::Warp::width ||
               thread % spec_.threads / warpSize_ == cell.owner % spec_.threads / warpSize_;
    }

    void addSteps(std::size_t thread, std::size_t count) {
        for (bool hasLeft = false; count > 0; --count) {
            std::size_t const index = below(cells_.size());
            Cell const& cell = cells_[index];
            if (!mayTouch(cell, thread)) continue;
            std::size_t const chain = (inShared_ ? thread / spec_.threads * cells_.size() : 0) + index;
            Step step{0,
                      0,
                      cell.offset,
                      cell.type,
                      static_cast<std::uint8_t>(cell.variants[below(cell.variants.size())]),
                      static_cast<std::uint8_t>(below(3)),
                      below(30) == 0};
            step.operand = operandOf(subjectOf(step), drifts_[chain]);
            hasLeft = hasLeft || step.leaves;
            if (!hasLeft) made_.emplace_back(steps_.size(), chain);
            steps_.push_back(step);
        }
    }

    /// A floating cell stays a whole number of at most 256, so that even a BFloat16 sum is exact in any grouping.
    Word operandOf(Subject const& subject, unsigned& drift) {
        if (subject.kind != Kind::floating) return Model{subject}.operand(random_, 0);
        double const sign = below(2) == 0 ? 1 : -1;
        if (subject.op == Op::mul) return subject.fromDouble(sign);
        if (subject.op == Op::add || subject.op == Op::sub || subject.op == Op::update)
            return subject.fromDouble(drift++ < 150 ? sign : 0);
        return subject.fromDouble(sign * static_cast<double>(below(100)));
    }

    std::mt19937_64 random_;
    Program const& program_;
    std::size_t warpSize_;
    bool inShared_ = false;
    ThreadSpec spec_;
    std::size_t bytes_ = 0;
    std::vector<Cell> cells_;
    std::vector<unsigned> before_, drifts_, starts_{0};
    std::vector<Step> steps_;
    std::vector<std::pair<std::size_t, std::size_t>> made_; ///< each step that runs, and the chain that it joins
};

unsigned setting(char const* name, unsigned otherwise) {
    char const* const text = std::getenv(name); // NOLINT(concurrency-mt-unsafe)
    return text == nullptr ? otherwise : static_cast<unsigned>(std::stoul(text));
}

} // namespace

void trySeeds(std::vector<Program> const& programs) {
    std::atomic<unsigned> next = setting("CRIA_FUZZ_FIRST", 0);
    unsigned const end = next + setting("CRIA_FUZZ_SEEDS", 500);
    ASSERT_GT(end, next);
    auto const work = [&] {
        Queue const queue{onHost::Device{}};
        for (unsigned seed = next++; seed < end && !testing::Test::HasFailure(); seed = next++) {
            std::string wrong;
            EXPECT_NO_THROW(wrong = Plan(programs, queue.device().properties(), seed).run(queue)) << "seed " << seed;
            EXPECT_EQ(wrong, "") << "seed " << seed;
        }
    };
    // The kernels are small, so it takes several queues to keep a GPU busy.
    std::vector<std::future<void>> workers(onGpu() ? 24 : 1);
    for (auto& worker : workers) worker = std::async(std::launch::async, work);
    for (auto& worker : workers) worker.get();
}

} // namespace test::fuzz
