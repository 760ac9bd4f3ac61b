#include "findings.hpp"

#include <cmath>
#include <cstring>

// What the vendors' guides teach must pass or be told what to change.
namespace test::idioms {

using namespace onAcc;

template <class Kernel>
std::string findingsOfKernel(Queue const& queue, ThreadSpec const& spec, Kernel const& kernel) {
    return findingsOf([&] { after(queue, spec, std::vector(64, 0), kernel); });
}

std::string at(int line) { return __FILE__ ":" + std::to_string(line); }

/// The block that draws the last ticket adds the others' sums up, and resets the counter.
struct LastBlockSums {
    static constexpr int ticketLine = __LINE__ + 10;
    bool acquires;

    void operator()(Acc const& acc, View<int> cells) const {
        int volatile* const sums = &cells[1];
        auto const blocks = static_cast<int>(acc.blocksPerGrid());
        bool* const isLast = shared<bool>(acc);
        if (acc.threadIndex() == 0) {
            sums[acc.blockIndex()] = 1;
            memFence(acc, scope::device);
            *isLast = atomicInc(acc, &cells[0], blocks) == blocks - 1;
            if (acquires) memFence(acc, scope::device);
        }
        sync(acc, scope::block);
        if (!*isLast) return;
        int const total = warp::reduce(acc, acc.threadIndex() < acc.blocksPerGrid() ? sums[acc.threadIndex()] : 0);
        if (acc.threadIndex() != 0) return;
        sums[0] = total;
        cells[0] = 0;
    }
};

DEVICE_TEST(Idiom, TheLastBlockResetsItsCounterAndIsToldWhereToAcquire) {
    ThreadSpec const spec{.blocks = 9, .threads = 32};
    EXPECT_EQ(findingsOfKernel(queue, spec, LastBlockSums{true}), "");
    EXPECT_TRUE(has(findingsOfKernel(queue, spec, LastBlockSums{false}),
                    "The atomic at " + at(LastBlockSums::ticketLine) + " sees the release but does not acquire it"));
    auto const resetsEarly = [](Acc const& acc, View<int> cells) {
        memFence(acc, scope::device);
        atomicAdd(acc, &cells[0], 1);
        if (acc.blockIndex() == 4) cells[0] = 0;
    };
    EXPECT_TRUE(has(findingsOfKernel(queue, {.blocks = 9}, resetsEarly), "data race"));
}

DEVICE_TEST(Idiom, AVolatileFlagIsToldToBeAtomic) {
    int const line = __LINE__;
    auto const handOver = [](Acc const& acc, View<int> cells) {
        int volatile* const flag = &cells[0];
        if (acc.blockIndex() == 0) {
            cells[1] = 1;
            memFence(acc, scope::device);
            *flag = 1;
        } else {
            while (*flag == 0) {}
            memFence(acc, scope::device);
            cells[2] = cells[1];
        }
    };
    std::string const text = findingsOfKernel(queue, {.blocks = 2, .cooperative = true}, handOver);
    std::string const change = " needs atomicStore at " + at(line + 6) + " and atomicLoad at " + at(line + 8);
    EXPECT_TRUE(has(text, "a flag" + change));
    EXPECT_TRUE(has(text, "order them, it" + change));
}

DEVICE_TEST(Idiom, ASwapLoopIsToldToStartWithAnAtomicLoad) {
    int const line = __LINE__;
    auto const add = [](Acc const& acc, View<int> cells) {
        int old = cells[0];
        for (int assumed = ~old; assumed != old;) old = atomicCas(acc, &cells[0], assumed = old, old + 1);
    };
    EXPECT_TRUE(
        has(findingsOfKernel(queue, {.blocks = 4}, add), "Change the access at " + at(line + 2) + " to atomicLoad"));
}

DEVICE_TEST(Idiom, ALockIsToldItsOrdersUnlessItHasFences) {
    for (bool const fences : {false, true}) {
        int const line = __LINE__;
        auto const count = [=](Acc const& acc, View<int> cells) {
            while (atomicCas(acc, &cells[0], 0, 1) != 0) {}
            if (fences) memFence(acc, scope::device);
            ++cells[1];
            if (fences) memFence(acc, scope::device);
            atomicExch(acc, &cells[0], 0);
        };
        std::string const text = findingsOfKernel(queue, {.blocks = 4}, count);
        if (fences) EXPECT_EQ(text, "");
        else
            EXPECT_TRUE(
                has(text, at(line + 6) + " needs order::release and the one at " + at(line + 2) + " order::acquire"));
    }
}

DEVICE_TEST(Idiom, AWarpThatDrawsOneTicketForAllIsClean) {
    auto const append = [](Acc const& acc, View<int> cells) {
        bool const keeps = acc.threadIndex() % 3 == 0;
        LaneMask const keepers = warp::ballot(acc, keeps);
        if (!keeps) return;
        int first = 0;
        if (warp::lane(acc) == keepers.first()) first = atomicAdd(acc, &cells[0], static_cast<int>(keepers.count()));
        first = warp::shfl(acc, first, keepers.first(), keepers);
        cells[1 + first + static_cast<int>((keepers & LaneMask::below(warp::lane(acc))).count())] = 1;
    };
    EXPECT_EQ(findingsOfKernel(queue, {.blocks = 2, .threads = 64}, append), "");
}

DEVICE_TEST(LibraryCall, IsFollowedThroughItsPointers) {
    using Call = int (*)(char* at, std::size_t count);
    static constexpr char zeros[16] = {};
    std::array<Call, 9> const calls{
        [](char* at, std::size_t /*count*/) { return int{std::memcmp(at, zeros, 8) == 0}; },
        [](char* at, std::size_t count) { return int{std::strncpy(at, "ab", count) == at}; },
        [](char* at, std::size_t /*count*/) { return int{std::strcpy(at, "ab") == at}; },
        [](char* at, std::size_t /*count*/) { return static_cast<int>(std::strlen(at)); },
        [](char* at, std::size_t /*count*/) { return std::strcmp(at, "a"); },
        [](char* at, std::size_t count) {
            return int{std::frexp(static_cast<float>(count), reinterpret_cast<int*>(at)) > 0};
        },
        [](char* at, std::size_t count) {
            return int{std::modf(static_cast<double>(count), reinterpret_cast<double*>(at)) > 0};
        },
        [](char* at, std::size_t count) {
            return int{std::remquo(static_cast<double>(count), 3., reinterpret_cast<int*>(at)) > 0};
        },
        [](char* at, std::size_t count) {
            double cosine = 0;
            sincos(static_cast<double>(count), reinterpret_cast<double*>(at), &cosine);
            return int{cosine > 0};
        }};
    for (std::size_t which = 0; which < calls.size(); ++which) {
        auto const kindsWith = [&](int offset, bool races) {
            auto const kernel = [=, call = calls[which]](Acc const& acc, View<int> cells) {
                if (acc.threadIndex() == 0) cells[9] = call(reinterpret_cast<char*>(cells.data() + offset), 8);
                else if (races) cells[0] = 0x0700;
            };
            return kindsIn(findingsOfKernel(queue, {.threads = 2}, kernel));
        };
        EXPECT_EQ(kindsWith(0, false), std::set<std::string>{}) << which;
        EXPECT_EQ(kindsWith(0, true), std::set<std::string>{"data race"}) << which;
        EXPECT_EQ(kindsWith(64, false), std::set<std::string>{"out of bounds"}) << which;
    }
}

DEVICE_TEST(TwoKernels, MayHandDataOverThroughAFlag) {
    auto const cells = onHost::upload(queue, std::vector(3, 0));
    Queue const other{queue.device()};
    View<int> const view = cells;
    algo::forEach(queue, 1, [=](Acc const& acc, int) {
        atomicWait(acc, &view[0], 0, scope::system, order::acquire);
        view[2] = view[1];
    });
    algo::forEach(other, 1, [=](Acc const& acc, int) {
        view[1] = 7;
        atomicStore(acc, &view[0], 1, order::release);
    });
    other.wait();
    EXPECT_EQ(onHost::download(queue, cells)[2], 7);
}

} // namespace test::idioms
