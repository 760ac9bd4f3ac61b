#include "check/report/findings.hpp"

#include "check/report/journal.hpp"
#include "common/fail.hpp"
#include "common/span.hpp"

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

std::string Party::text() const { return join(who, " ", what, line == nullptr ? "" : " at " + line->text); }

// The seed stands in brackets at the subject's end.
std::string Finding::key() const {
    std::set<std::string> lines;
    for (Party const& party : parties)
        if (party.line != nullptr) lines.insert(party.line->text);
    std::string key = nameOf(kind) + subject.substr(0, subject.rfind(" (CRIA_SEED="));
    for (std::string const& line : lines) key += " " + line;
    return key;
}

std::string Finding::text() const {
    std::string text = join(nameOf(kind), subject.empty() ? "" : " ", subject);
    for (Party const& party : parties) text += "\n  " + party.text();
    if (memory) text += "\n  " + memory->text();
    return text + "\n  " + advice;
}

void Findings::add(Finding const& finding) {
    if (!keys_.insert(finding.key()).second || !Journal::instance().enter(finding)) return;
    if (++texts_ <= Journal::mostFindings || finding.endsWork)
        text_ += join(text_.empty() ? "" : "\n", "cria: ", finding.text());
}

void Findings::post(Faults* const* faults) {
    if (std::exchange(texts_, 0) == 0) return;
    auto const error = std::make_exception_ptr(Error{std::exchange(text_, {})});
    if (faults == nullptr) postStrayFinding(error);
    else Span::reportingTo(faults).post(error, true);
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
