#include "check/program/buffer.hpp"

// Says which edge is missing between two actors that race.
namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

std::string adviceFor(Deed const& first, Deed const& second) {
    if (first.kind == Deed::Kind::host)
        return "Nothing orders the two threads. Join one, or hand the buffer over through a mutex, a future or an "
               "atomic.";
    if (second.kind == Deed::Kind::host)
        return join("Nothing makes ", second.actor, " wait for ", first.actor,
                    ". Call wait() on that queue, or on an event that it records after this work, before the access.");
    if (first.sequence == second.sequence)
        return "Nothing orders the two branches. Put later.waitFor(earlier.record()) between the two calls.";
    return join("Nothing makes ", second.actor, " wait for ", first.actor,
                ". Put later.waitFor(earlier.record()) between the two calls, or use one queue.");
}

/// The same, whichever of the two ran first. `b` is being made.
Finding findingOf(Stamp const& a, Stamp const& b) {
    auto const rank = [](Stamp const& stamp) {
        return std::tuple{stamp.deed->kind == Deed::Kind::host, stamp.deed->sequence, stamp.deed->actor};
    };
    auto const& [first, second] = std::minmax(a, b, [&](auto const& x, auto const& y) { return rank(x) < rank(y); });
    Finding finding{Kind::dataRace,
                    {first.deed->partyAt(first.site, &first == &b), second.deed->partyAt(second.site, &second == &b)},
                    adviceFor(*first.deed, *second.deed)};
    auto const subjectOf = [](Deed const& deed) { return deed.kind == Deed::Kind::host ? "the host" : deed.text(); };
    finding.subject = join("between ", subjectOf(*first.deed), " and ", subjectOf(*second.deed));
    for (Deed const* const deed : {first.deed.get(), second.deed.get()})
        if (deed->kind == Deed::Kind::kernel) finding.kernels.push_back(deed->name);
    if (a.site.isAtomic() && b.site.isAtomic()) {
        finding.kind = Kind::scopeTooNarrow;
        finding.advice = join("Each atomic's scope must include the other side. Use ",
                              scopeName(a.deed->isOnHost() || b.deed->isOnHost() ? systemLevel : deviceLevel), ".");
    }
    return finding;
}

/// Copies and fills have no instruction of their own.
std::uint64_t keyOf(Stamp const& stamp) {
    return stamp.site.bits() + (stamp.site.returnAddress() == nullptr ? stamp.deed->sequence : 0);
}

} // namespace

bool reportCrossing(Actor& actor, Buffer const& buffer, std::size_t word, Stamp const& old, Stamp const& access) {
    Overwrites::Key const key{keyOf(old), access.site.bits()};
    std::uintptr_t const address = buffer.begin + word * wordBytes;
    unsigned const bytes = old.bytes & access.bytes;
    auto const finding = [&] {
        Finding race = findingOf(old, access);
        race.memory = buffer.partyAt(address + static_cast<unsigned>(std::countr_zero(bytes)));
        return race;
    };
    bool isOpen = false;
    if (old.site.action() == Action::write && access.site.action() == Action::write)
        actor.withOverwrites([&](Overwrites& held) {
            if (!held.holds(key)) held.hold(key, finding());
            isOpen = held.watch(key, address, bytes);
        });
    else if (actor.isFirst(key)) actor.report(finding());
    return isOpen;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
