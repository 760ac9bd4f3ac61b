#include "atomic/model.hpp"

#include <cstring>

namespace test {
namespace {

/// Runs the updates, fills in their old values, and returns the cells.
std::vector<Word> run(Queue const& queue, Subject const& subject, std::vector<Word> cells, std::vector<Update>& updates,
                      bool inShared) {
    std::vector<unsigned> words(ceilDiv(cells.size() * subject.bytes, 4U));
    auto const at = [&](std::size_t cell) { return reinterpret_cast<char*>(words.data()) + cell * subject.bytes; };
    for (std::size_t cell = 0; cell < cells.size(); ++cell) std::memcpy(at(cell), &cells[cell], subject.bytes);

    // No more threads than the scope holds, and always a partial warp.
    ThreadSpec spec{.blocks = 12, .threads = 250, .sharedBytes = words.size() * 4};
    if (inShared || subject.scopeWidth <= scope::Cluster::width) spec.blocks = 1;
    if (subject.scopeWidth == scope::Warp::width) spec.threads = 29;

    auto const memory = onHost::upload(queue, words);
    auto const work = onHost::upload(queue, updates);
    subject.launch(queue, spec, {memory, work, inShared});
    onHost::memcpy(queue, words, memory);
    onHost::memcpy(queue, updates, work);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) std::memcpy(&cells[cell], at(cell), subject.bytes);
    return cells;
}

bool formsSerialOrder(Model const& model, std::vector<Update> const& updates, unsigned cell, Word first, Word last) {
    Chain chain;
    for (Update const& update : updates)
        if (update.cell == cell) chain.add(model, update.old, update.operand);
    return chain.leads(model.canonical(first), model.canonical(last));
}

void contend(Queue const& queue, Subject const& subject, bool inShared, std::vector<unsigned> const& targets) {
    Model const model{subject};
    std::mt19937_64 random{2026};
    // As a Half or a float the filler is a NaN, whose payload a packed add would spoil.
    std::vector<Word> before(8, 0x7e01'7e01'7fc1'7e01U & ~Word{0} >> (64 - 8 * subject.bytes));
    for (unsigned const cell : targets) before[cell] = model.start();
    std::vector<Update> updates(inShared ? 1500 : 4000);
    for (std::size_t i = 0; i < updates.size(); ++i)
        updates[i] = {model.operand(random, i), 0,
                      random() % 5 == 0 ? Update::idle : targets[random() % targets.size()]};

    auto const cells = run(queue, subject, before, updates, inShared);
    for (unsigned cell = 0; cell < cells.size(); ++cell) {
        if (std::find(targets.begin(), targets.end(), cell) == targets.end())
            EXPECT_EQ(cells[cell], before[cell]) << "neighbour " << cell;
        else EXPECT_TRUE(formsSerialOrder(model, updates, cell, before[cell], cells[cell])) << "cell " << cell;
    }
}

void tryPairs(Queue const& queue, Subject const& subject, bool inShared) {
    Model const model{subject};
    std::mt19937_64 random{7};
    std::vector<Word> values = model.awkwardValues();
    for (std::size_t i = 0; i < 6; ++i) values.push_back(model.operand(random, i));
    std::vector<Word> before;
    std::vector<Update> updates;
    for (Word const old : values) {
        for (Word const operand : values) {
            updates.push_back({operand, 0, static_cast<unsigned>(before.size())});
            before.push_back(old);
        }
    }
    auto const cells = run(queue, subject, before, updates, inShared);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        ASSERT_EQ(updates[i].old, before[i]) << std::hex << "operand " << updates[i].operand;
        ASSERT_EQ(model.canonical(cells[i]), model.canonical(model.apply(before[i], updates[i].operand)))
            << std::hex << before[i] << " with " << updates[i].operand;
    }
}

} // namespace

void tryOut(Queue const& queue, Subject const& subject) {
    for (bool const inShared : {false, true}) {
        SCOPED_TRACE(subject.name + (inShared ? " in shared memory" : " in global memory"));
        contend(queue, subject, inShared, {2});
        contend(queue, subject, inShared, {1, 2, 3, 5});
        tryPairs(queue, subject, inShared);
    }
}

} // namespace test
