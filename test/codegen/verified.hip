// A kernel with CRIA_VERIFY, and the same one with a bare trap.

template <bool Verifies>
struct Halve {
    CRIA_FN_ACC void operator()(onAcc::Acc const& acc, int* cells, char by) const {
        int& cell = cells[acc.threadIndex()];
        if constexpr (Verifies) CRIA_VERIFY(cell % by == 0, "it must be even");
        else if (cell % by != 0) __builtin_trap();
        cell /= by;
    }
};

void halve(onHost::Queue const& queue, int* cells) {
    queue.enqueue(onHost::ThreadSpec{}, Halve<true>{}, cells, char{2});
    queue.enqueue(onHost::ThreadSpec{}, Halve<false>{}, cells, char{2});
}
