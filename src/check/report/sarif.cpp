#include "check/report/journal.hpp"
#include "common/fail.hpp"

#include <cria/core/version.hpp>

#include <cstring>
#include <filesystem>
#include <fstream>

#if defined(CRIA_HAS_JSON)
#include <nlohmann/json.hpp>
#endif

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

#if defined(CRIA_HAS_JSON)
namespace {

using Json = nlohmann::ordered_json;

/// Single braces would be SARIF's placeholders.
Json messageOf(std::string const& text) {
    std::string literal;
    for (char const letter : text) literal.append(letter == '{' || letter == '}' ? 2 : 1, letter);
    return {{"text", literal}};
}

std::string uriOf(std::filesystem::path const& file) {
    constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/-._~";
    std::string uri = file.is_absolute() ? "file://" : "";
    for (char const letter : file.lexically_normal().string()) {
        auto const byte = static_cast<unsigned char>(letter);
        if (plain.find(letter) != std::string_view::npos) uri += letter;
        else uri += join('%', std::uppercase, std::hex, byte >> 4, byte & 15);
    }
    return uri;
}

Json locationOf(Line const* line) {
    if (line == nullptr || line->number == 0) return Json::object();
    return {{"physicalLocation",
             {{"artifactLocation", {{"uri", uriOf(line->file)}}}, {"region", {{"startLine", line->number}}}}}};
}

Json resultOf(char const* rule, char const* level, std::string const& text, Line const* line,
              std::vector<std::string> const& kernels) {
    Json location = locationOf(line);
    for (std::string const& kernel : std::set(kernels.begin(), kernels.end()))
        location["logicalLocations"].push_back({{"name", kernel}, {"kind", "function"}});
    return {{"ruleId", rule}, {"level", level}, {"message", messageOf(text)}, {"locations", Json::array({location})}};
}

Json resultOf(Journal::Entry const& entry) {
    Finding const& finding = entry.finding;
    Json result =
        resultOf(nameOf(finding.kind), "error", finding.text(), finding.parties.front().line, finding.kernels);
    result["occurrenceCount"] = entry.count;
    std::vector<Party> parties = finding.parties;
    if (finding.memory) parties.push_back(*finding.memory);
    for (std::size_t i = 0; i < parties.size(); ++i) {
        Json location = locationOf(parties[i].line);
        location["id"] = i;
        location["message"] = messageOf(join(parties[i].who, " ", parties[i].what));
        result["relatedLocations"].push_back(location);
    }
    return result;
}

} // namespace

void writeSarif(std::string const& path, std::vector<Journal::Entry> const& entries,
                std::vector<Advice> const& advice) {
    Json results = Json::array();
    for (Journal::Entry const& entry : entries) results.push_back(resultOf(entry));
    for (Advice const& one : advice)
        results.push_back(resultOf(one.kind, "note", one.text, one.subject.line, {one.subject.kernel}));
    std::set<std::string> ids;
    Json rules = Json::array();
    for (Json const& result : results)
        if (ids.insert(result["ruleId"].get<std::string>()).second) rules.push_back({{"id", result["ruleId"]}});

    Json const tool{{"name", "cria"},
                    {"version", join(CRIA_VERSION_MAJOR, ".", CRIA_VERSION_MINOR, ".", CRIA_VERSION_PATCH)},
                    {"rules", rules}};
    Json const log{
        {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
        {"version", "2.1.0"},
        {"runs", Json::array({{{"tool", {{"driver", tool}}}, {"results", results}}})}};
    std::ofstream file{path};
    file << log.dump(2, ' ', false, Json::error_handler_t::replace) << '\n' << std::flush;
    if (!file) fail("CRIA_SARIF: cannot write ", path, ": ", std::strerror(errno));
}

#else

void writeSarif(std::string const& /*path*/, std::vector<Journal::Entry> const& /*entries*/,
                std::vector<Advice> const& /*advice*/) {
    fail("CRIA_SARIF needs nlohmann's JSON library; install nlohmann-json3-dev, and configure and build cria again");
}

#endif

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
