#include "check/report/suppressions.hpp"

#include "common/fail.hpp"

#include <algorithm>
#include <cstring>
#include <fnmatch.h>
#include <fstream>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

std::string_view trimmed(std::string_view text) {
    for (bool more = true; more;) {
        more = false;
        // Text from a web page has no-break spaces, and each of several joined files its byte order mark.
        for (std::string_view const blank : {" ", "\t", "\xc2\xa0", "\xef\xbb\xbf"}) {
            for (; text.starts_with(blank); more = true) text.remove_prefix(blank.size());
            for (; text.ends_with(blank); more = true) text.remove_suffix(blank.size());
        }
    }
    return text;
}

Kind kindNamed(std::string const& name, std::string const& where) {
    std::string known;
    for (std::size_t kind = 0; kind < kindNames.size(); ++kind) {
        if (strcasecmp(name.c_str(), kindNames[kind]) == 0) return static_cast<Kind>(kind);
        known += join(kind == 0 ? "" : ", ", kindNames[kind]);
    }
    fail(where, ": '", name, "' is no kind of finding. The kinds are: ", known);
}

/// A name may be given without its folders or namespaces.
bool matches(std::string const& pattern, std::string const& name) {
    return std::ranges::any_of(std::array{"", "*/", "*::"}, [&](char const* start) {
        return fnmatch((start + pattern).c_str(), name.c_str(), 0) == 0;
    });
}

bool matches(std::string const& pattern, Finding const& finding) {
    return std::ranges::any_of(finding.kernels, [&](auto const& kernel) { return matches(pattern, kernel); }) ||
           std::ranges::any_of(finding.parties, [&](Party const& party) {
               return party.line != nullptr && matches(pattern, party.line->text);
           });
}

} // namespace

Suppressions::Suppressions(std::string const& path) {
    std::ifstream file{path};
    std::size_t number = 0;
    for (std::string text; std::getline(file, text);) {
        if (!text.ends_with('\r')) text += '\r';
        std::istringstream lines{text};
        for (std::string line; std::getline(lines, line, '\r');) read(line, join(path, ":", ++number));
    }
    if (!file.eof()) fail("CRIA_SUPPRESS: cannot read ", path, ": ", std::strerror(errno));
}

void Suppressions::read(std::string_view line, std::string const& where) {
    if (line.find('\0') != std::string_view::npos) fail(where, ": not plain text; save the file as UTF-8, not UTF-16");
    line = trimmed(line.substr(0, line.find('#')));
    if (line.empty()) return;
    std::size_t const colon = line.find(':');
    if (colon == std::string_view::npos || trimmed(line.substr(colon + 1)).empty())
        fail(where, ": '", line, "' is not 'kind: pattern', such as 'data race: Count' or 'data race: count.cpp:*'");
    Rule rule{kindNamed(std::string{trimmed(line.substr(0, colon))}, where), {}, join(where, ": '", line, "'")};
    for (char const letter : trimmed(line.substr(colon + 1))) {
        if (letter == '?' || letter == '[' || letter == '\\') rule.pattern += '\\';
        rule.pattern += letter;
    }
    rules_.push_back(rule);
}

bool Suppressions::hide(Finding const& finding) {
    bool hidden = false;
    for (Rule& rule : rules_) {
        if (rule.kind != finding.kind && (rule.kind != Kind::dataRace || finding.kind != Kind::sameValueRace)) continue;
        if (!matches(rule.pattern, finding)) continue;
        if (finding.endsWork) rule.metFatal = true;
        else hidden = rule.used = true;
    }
    return hidden;
}

std::vector<std::string> Suppressions::unused() const {
    std::vector<std::string> messages;
    for (Rule const& rule : rules_)
        if (!rule.used)
            messages.push_back(join("unused suppression at ", rule.where,
                                    rule.metFatal ? "; a finding that ends its work cannot be suppressed" : ""));
    return messages;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
