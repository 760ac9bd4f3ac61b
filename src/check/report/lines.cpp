#include "check/report/lines.hpp"

#include "common/fail.hpp"
#include "common/process.hpp"

#include CRIA_BACKTRACE_HEADER

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <map>
#include <mutex>
#include <string_view>
#include <unordered_map>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check {
namespace {

constexpr int usersRank = 3;

/// The innermost of the inlined frames that are furthest from the library.
struct BestFrame {
    Line line;
    int rank = -1;
};

int rankOf(std::string_view file) {
    constexpr std::string_view self = __FILE__;
    auto const has = [&](char const* part) { return file.find(part) != std::string_view::npos; };
    if (file.starts_with(self.substr(0, self.rfind("check/report/"))) || has("include/cria/backend/cpu/") ||
        has("include/cria/backend/check/") || has("/include/c++/") || file.starts_with("/usr/include/"))
        return 0;
    if (has("include/cria/algo/")) return 2;
    return has("include/cria/") ? 1 : usersRank;
}

int visitFrame(void* data, std::uintptr_t /*address*/, char const* file, int line, char const* /*function*/) {
    auto& best = *static_cast<BestFrame*>(data);
    if (file == nullptr || line <= 0) return 0;
    if (int const rank = rankOf(file); rank > best.rank)
        best = {{join(file, ":", line), file, line, rank == usersRank}, rank};
    return 0;
}

void keepUnknown(void* /*data*/, char const* /*message*/, int /*error*/) {}

/// As addr2line takes it.
Line addressOf(void const* code) {
    Dl_info object{};
    link_map* map = nullptr;
    if (dladdr1(code, &object, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP) == 0) return {join(code), {}};
    return {join(object.dli_fname, "+", static_cast<void const*>(static_cast<char const*>(code) - map->l_addr)), {}};
}

unsigned long long librariesLoaded() {
    unsigned long long count = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t /*size*/, void* result) {
            *static_cast<unsigned long long*>(result) = object->dlpi_adds;
            return 1;
        },
        &count);
    return count;
}

class Symbols {
public:
    static constexpr char const* name = "symbols";
    static constexpr bool renewedByFork = true;

    Line const& lineOf(void const* code) {
        std::scoped_lock const lock{mutex_};
        Line const*& known = byAddress_[code];
        if (known != nullptr) return *known;
        BestFrame best = lookUp(code);
        // libbacktrace knows only the libraries that were loaded when it first looked.
        if (best.rank < 0 && loaded_ != librariesLoaded()) {
            loaded_ = librariesLoaded();
            state_ = backtrace_create_state(nullptr, 0, keepUnknown, nullptr);
            best = lookUp(code);
        }
        Line const line = best.rank < 0 ? addressOf(code) : best.line;
        return *(known = &byText_.try_emplace(line.text, line).first->second);
    }

private:
    BestFrame lookUp(void const* code) const {
        BestFrame best;
        if (state_ != nullptr)
            backtrace_pcinfo(state_, reinterpret_cast<std::uintptr_t>(code), visitFrame, keepUnknown, &best);
        return best;
    }

    std::mutex mutex_;
    backtrace_state* state_ = nullptr;
    unsigned long long loaded_ = 0;
    std::unordered_map<void const*, Line const*> byAddress_;
    std::map<std::string, Line> byText_;
};

} // namespace

Line const& lineOf(void const* returnAddress) {
    return processWide<Symbols>().lineOf(static_cast<char const*>(returnAddress) - 1);
}

CallStack CallStack::here() {
    CallStack stack;
    ::backtrace(stack.frames_.data(), static_cast<int>(stack.frames_.size()));
    return stack;
}

Line const& CallStack::line() const {
    for (void const* const frame : frames_)
        if (frame != nullptr && lineOf(frame).isUsers) return lineOf(frame);
    static auto* const unknown = new Line{"an unknown line", {}};
    return *unknown;
}

} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::runtime::check
