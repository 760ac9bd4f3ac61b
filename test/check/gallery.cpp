#include "bugs.hpp"
#include "findings.hpp"

#include <fstream>

namespace test {
namespace {

/// "file:line" of each line that the bug's source marks.
std::vector<std::string> markedPlaces(bugs::Bug const& bug) {
    std::vector<std::string> places;
    std::ifstream source{bug.file};
    int number = 1;
    for (std::string line; std::getline(source, line) && (number <= bug.line || line != "}"); ++number)
        if (number > bug.line && line.ends_with("// <")) places.push_back(bug.file + ":" + std::to_string(number));
    return places;
}

class Bug : public testing::TestWithParam<std::size_t> {};

TEST_P(Bug, IsFoundAtItsLinesAndItsTwinIsNot) {
    bugs::Bug const& bug = bugs::all()[GetParam()];
    auto const places = markedPlaces(bug);
    ASSERT_FALSE(places.empty());
    bugs::Queues const queues;
    auto const findingsWith = [&](bool fixed) {
        std::string const early = findingsOf([&] { bug.run(queues, fixed); });
        return early + findingsOf([&] { queues.first.wait(); }) + findingsOf([&] { queues.second.wait(); });
    };
    for (unsigned seed = 0; seed < 5; ++seed) {
        Setting const setting{"CRIA_SEED", std::to_string(seed)};
        std::string const text = findingsWith(false);
        EXPECT_EQ(kindsIn(text), std::set{bug.kind}) << text;
        for (std::string const& place : places)
            EXPECT_NE(std::min(text.find(place + "\n"), text.find(place + ",")), std::string::npos) << place << text;
        EXPECT_EQ(findingsWith(true), "");
    }
}

INSTANTIATE_TEST_SUITE_P(Check, Bug, testing::Range(std::size_t{0}, bugs::all().size()),
                         [](auto const& chosen) { return bugs::all()[chosen.param].name; });

} // namespace
} // namespace test
