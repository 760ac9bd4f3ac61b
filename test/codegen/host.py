"""Finds vector adds in the cpu backend's makeIdxMap loops, on x86-64. usage: host.py CXX"""

import sys

from probes import Tally, assemble, split

COMPILER = sys.argv[1]
GRID, BLOCK = (f"onAcc::makeIdxMap(acc, worker::threadsIn{scope}, " for scope in ("Grid", "Block"))
# A name, the views' rank, and the loop.
LOOPS = [
    ("Line", 1, f"for (auto x : {GRID} IndexBox{{I{{1}}, out.size() - 1}})) out(x) = u(x - 1) + u(x + 1);"),
    ("Plane", 2, f"for (auto [y, x] : {GRID} out.extents() - 2)) out(y + 1, x + 1) = u(y, x + 1) + u(y + 1, x);"),
    (
        "Solid",
        3,
        (
            f"for (auto [z, y, x] : {GRID} IndexBox{{Vec<3, I>::all(1), out.extents() - 1}}))"
            "out(z, y, x) = u(z - 1, y, x) + u(z + 1, y, x) + u(z, y - 1, x) + u(z, y, x + 1);"
        ),
    ),
    ("BlocksLine", 1, f"for (auto x : {BLOCK} out.size())) out(x) = u(x) + 1;"),
    ("BlocksPlane", 2, f"for (auto [y, x] : {BLOCK} out.extents())) out(y, x) = u(y, x) + 1;"),
]
INDICES = {"Int": "int", "Size": "std::size_t"}


def main() -> None:
    source = ""
    for name, rank, loop in LOOPS:
        for suffix, index in INDICES.items():
            source += f"""struct Loop{name}{suffix} {{
                using I = {index};
                using V = View<float, {rank}, I>;
                void operator()(onAcc::Acc const& acc, V out, V u) const {{ {loop} }}
            }};
            void launch(onHost::Queue const& queue, Loop{name}{suffix} kernel, Loop{name}{suffix}::V view) {{
                queue.enqueue(onHost::cover(1), kernel, view, view);
            }}
            """
    kernels = split(assemble([COMPILER, "-S", "-x", "c++"], source), r"^_ZN\w*runThreads\w*Loop(\w+?(?:Int|Size))\w*:")
    tally = Tally()
    tally.expect("the kernels", len(kernels), len(LOOPS) * len(INDICES))
    for name, code in kernels.items():
        if "clang" in COMPILER and name == "BlocksPlaneInt":
            continue  # a known gap
        tally.expect(f"{name} is vectorised", "addps" in code.split(".cfi_endproc")[0], True)
    tally.finish(f"assembly of {COMPILER}")


main()
