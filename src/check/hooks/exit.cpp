#include "check/program/host.hpp"
#include "check/report/journal.hpp"
#include "check/thread.hpp"
#include "common/timeline.hpp"

#include <cstdio>
#include <cstdlib>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {

/// Runs after the destructors of static objects. A queue that is still alive may have a launch left to check.
extern "C" [[gnu::destructor]] void criaDetailFailIfNobodyWaited() {
    stopWatching();
    Hidden const hidden;
    for (auto const& timeline : Timelines::instance().all()) timeline->drain();
    concludeOnHost();
    bool const keptGoing = Journal::instance().close();
    if (std::scoped_lock const lock{processWide<Books>().mutex};
        !keptGoing && processWide<Books>().unheardFindings == 0)
        return;
    std::fputs("cria: no wait threw the findings above, so the exit status is 1\n", stderr);
    std::fflush(nullptr);
    std::_Exit(1);
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
