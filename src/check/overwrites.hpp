#pragma once

#include "check/report/findings.hpp"

#include <map>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// Writes that race with writes, held until it is known whether each stored what was there. A hook comes before its
/// store and is not told the value, so the bytes are compared before the next write.
class Overwrites {
public:
    using Key = std::pair<std::uint64_t, std::uint64_t>;

    /// Whether races of this key are held here.
    [[nodiscard]] bool holds(Key key) const { return cases_.contains(key); }
    void hold(Key key, Finding const& finding) { cases_.try_emplace(key, Case{finding}); }
    /// These bytes of a word are about to be written. Returns false if it no longer matters with what.
    bool watch(Key key, std::uintptr_t word, unsigned mask);

    [[nodiscard]] bool isWatching() const { return !watched_.empty(); }
    void compare() {
        if (isWatching()) [[unlikely]]
            compareWatched();
    }
    void report(Findings& findings);

private:
    struct Case {
        Finding finding;
        bool same = true;
    };
    struct Bytes {
        Case* of;
        char const* at;
        std::string before;
    };

    void compareWatched();

    std::map<Key, Case> cases_;
    std::vector<Bytes> watched_;
};

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
