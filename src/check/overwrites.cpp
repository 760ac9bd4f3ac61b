#include "check/overwrites.hpp"

#include "check/words.hpp"

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

bool Overwrites::watch(Key key, std::uintptr_t word, unsigned mask) {
    Case& held = cases_.at(key);
    for (unsigned byte = 0; byte < wordBytes && held.same; ++byte) {
        if ((mask >> byte & 1) == 0) continue;
        auto const* const at = reinterpret_cast<char const*>(word + byte);
        if (watched_.empty() || watched_.back().of != &held || watched_.back().at + watched_.back().before.size() != at)
            watched_.push_back({&held, at, {}});
        watched_.back().before += *at;
    }
    return held.same;
}

void Overwrites::compareWatched() {
    for (auto const& [of, at, before] : watched_) of->same = of->same && before == std::string_view{at, before.size()};
    watched_.clear();
}

void Overwrites::report(Findings& findings) {
    compare();
    // The optimiser may make several stores of one.
    std::set<std::string> differing;
    for (auto const& [key, held] : cases_)
        if (!held.same) differing.insert(held.finding.key());
    for (auto& [key, held] : std::exchange(cases_, {})) {
        if (!differing.contains(held.finding.key())) {
            held.finding.kind = Kind::sameValueRace;
            held.finding.advice = "Every write stores the same value, so today's hardware gives the right result. Say "
                                  "that this is meant with atomicStore, or write once.";
        }
        findings.add(held.finding);
    }
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
