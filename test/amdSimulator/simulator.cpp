#include <cria/backend/gpu/launch.hpp>

#include <link.h>
#include <map>
#include <memory>
#include <optional>
#include <tuple>

namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend {
alignas(16) thread_local unsigned char criaDynamicShared[cpu::sharedCapacity];
alignas(1024) thread_local unsigned char criaAlignedDynamicShared[cpu::sharedCapacity];
} // namespace cria::detail::inline CRIA_BACKEND_NAMESPACE::backend

namespace simulator {
namespace {

namespace cpu = cria::detail::runtime::cpu;
using cria::LaneMask;

struct Thread {
    ThreadRun run;
    LaneMask together;
};

thread_local Thread* current = nullptr;

/// Other threads run during `call`.
template <class Call>
auto suspending(Call call) {
    struct Resume {
        Thread* self = current;
        ~Resume() { current = self; }
    } const resume;
    return call(*current->run.block, current->run.firstThread);
}

/// The lanes of this wave that reach `instruction` before the first of them has seen no newcomer for a while.
LaneMask gather(void const* instruction) {
    thread_local std::map<std::tuple<void const*, void const*, unsigned>, std::shared_ptr<LaneMask>> gathering;
    ThreadRun const& run = current->run;
    std::tuple const key{instruction, static_cast<void const*>(run.block), run.firstThread / run.warpSize};
    auto const [entry, isFirst] = gathering.try_emplace(key, std::make_shared<LaneMask>());
    auto const lanes = entry->second;
    *lanes |= LaneMask{1} << run.firstThread % run.warpSize;
    if (isFirst) {
        for (LaneMask seen; seen != *lanes; yield(), yield()) seen = *lanes;
        gathering.erase(key);
    }
    while (gathering.contains(key) && gathering[key] == lanes) yield();
    return *lanes;
}

cpu::Exchanged exchange(LaneMask lanes, bool vote, int word, unsigned source) {
    current->together = {};
    return suspending([&](cpu::Block& block, unsigned thread) {
        return cpu::exchange(block, thread, lanes, vote, static_cast<unsigned>(word), source);
    });
}

/// Only a loop's launch has three dimensions in the hardware.
Dim3 positionOf(auto const& axes, unsigned linear) {
    cria::Vec<3, unsigned> const at = axes.template locate<3>(linear);
    return current->run.grid->isLoop ? Dim3{at[2], at[1], at[0]} : Dim3{linear};
}

unsigned lane() { return current->run.firstThread % current->run.warpSize; }

/// The word of the lane `source`, if there is one and it runs.
std::optional<int> wordOf(std::optional<unsigned> source, int word) {
    cpu::Exchanged const got = exchange(current->together, true, word, source.value_or(lane()));
    return source && got.votes.test(*source) ? std::optional{static_cast<int>(got.word)} : std::nullopt;
}

/// By the table of DPP controls in AMD's instruction set guides.
std::optional<unsigned> dppSource(unsigned control) {
    bool const broadcasts = current->run.warpSize == 64;
    if (control <= 0xff) return lane() / 4 * 4 + (control >> 2 * (lane() % 4)) % 4;
    if (control > 0x110 && control <= 0x11f)
        return lane() % 16 >= control - 0x110 ? std::optional{lane() - (control - 0x110)} : std::nullopt;
    if (control == 0x142 && broadcasts) return lane() >= 16 ? std::optional{lane() / 16 * 16 - 1} : std::nullopt;
    if (control == 0x143 && broadcasts) return lane() >= 32 ? std::optional{31U} : std::nullopt;
    throw cria::Error{"the simulated architecture has no such DPP control"};
}

} // namespace

std::uint32_t runThread(ThreadRun const& run, void const* body, void (*call)(void const*, Grid const&)) {
    Thread self{run, {}};
    current = &self;
    __syncthreads(); // gives every thread a fiber, and starts them together
    call(body, *run.grid);
    return run.firstThread + 1;
}

Dim3 threadIndex() { return positionOf(current->run.grid->threadAxes, current->run.firstThread); }
Dim3 blockIndex() { return positionOf(current->run.grid->blockAxes, current->run.blockIndex); }
std::uintptr_t endOfArguments() { return reinterpret_cast<std::uintptr_t>(current->run.grid + 1); }
void yield() { suspending(cpu::yield); }
void endProgram() { cpu::abandon(*current->run.block); }
void together(std::uint64_t lanes) { current->together = LaneMask{lanes}; }

unsigned syncThreads(bool vote) {
    return suspending([&](cpu::Block& block, unsigned thread) { return cpu::syncBlock(block, thread, vote); });
}

std::uint64_t ballot(bool vote) {
    return exchange(current->together ? current->together : gather(__builtin_return_address(0)), vote, 0, 0)
        .votes.bits();
}

int permute(int byteAddress, int word) {
    return static_cast<int>(
        exchange(current->together, false, word, static_cast<unsigned>(byteAddress) / 4 % current->run.warpSize).word);
}

int updateDpp(int old, int word, int control, int rows, int banks, bool orZero) {
    int const moved = wordOf(dppSource(static_cast<unsigned>(control)), word).value_or(orZero ? 0 : old);
    return (rows >> lane() / 16 & banks >> lane() / 4 % 4 & 1) != 0 ? moved : old;
}

unsigned permuteAcrossRows(unsigned old, unsigned word, unsigned low, unsigned high, bool /*fetchInactive*/,
                           bool orZero) {
    unsigned const inRow = ((lane() % 16 < 8 ? low : high) >> 4 * (lane() % 8)) % 16;
    auto const moved = wordOf((lane() ^ 16U) / 16 * 16 + inRow, static_cast<int>(word));
    return moved ? static_cast<unsigned>(*moved) : orZero ? 0 : old;
}

// Shared memory is this program's thread-local storage.
bool isShared(void const* pointer) {
    thread_local std::pair const storage = [] {
        std::pair<std::uintptr_t, std::size_t> range;
        dl_iterate_phdr(
            [](dl_phdr_info* program, std::size_t, void* result) {
                for (int i = 0; i < program->dlpi_phnum; ++i)
                    if (program->dlpi_phdr[i].p_type == PT_TLS)
                        *static_cast<decltype(range)*>(result) = {
                            reinterpret_cast<std::uintptr_t>(program->dlpi_tls_data), program->dlpi_phdr[i].p_memsz};
                return 1;
            },
            &range);
        return range;
    }();
    return reinterpret_cast<std::uintptr_t>(pointer) - storage.first < storage.second;
}

} // namespace simulator
