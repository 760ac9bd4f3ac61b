#pragma once

#include "check/report/advice.hpp"
#include "check/report/findings.hpp"
#include "check/report/settings.hpp"
#include "check/report/suppressions.hpp"
#include "common/process.hpp"

#include <mutex>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// All that the process has found. It decides what is printed and thrown, and how the process ends.
class Journal {
public:
    static constexpr char const* name = "journal";
    static constexpr bool renewedByFork = true;
    /// Further distinct ones are only counted.
    static constexpr std::size_t mostFindings = 200;

    struct Entry {
        Finding finding;
        std::uint64_t count = 0;
        bool printed = false;
    };

    static Journal& instance() { return processWide<Journal>(); }

    /// Reads the settings, unless it has. It throws, each time, if they are bad.
    void open();
    [[nodiscard]] bool wantsAdvice() const { return settings_.advice != Settings::Advice::none; }

    /// Returns whether a wait should throw it.
    bool enter(Finding const& finding);
    void enter(Subject const& subject, Tally const& tally);
    /// Prints what it has held back. Returns whether that alone makes the program fail.
    bool close();

private:
    void printHeld();
    void save() const;

    std::mutex mutex_;
    bool isOpen_ = false, isClosed_ = false;
    Settings settings_;
    Suppressions suppressions_;
    std::vector<Entry> entries_;
    std::map<std::string, std::size_t> byKey_;
    std::uint64_t further_ = 0;
    Tallies tallies_;
};

/// Throws if it cannot write the file.
void writeSarif(std::string const& path, std::vector<Journal::Entry> const& entries, std::vector<Advice> const& advice);

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
