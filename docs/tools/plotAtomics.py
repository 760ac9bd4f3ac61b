"""Prints docs/atomics.svg. usage: plotAtomics.py RESULTS_JSON, from ci/bench."""

import json
import math
import sys
from pathlib import Path

CASES = ["u32 add contended", "f32 add contended", "f32 max", "f32 max contended"]
CASES += ["u8 xor", "u16 add", "Half add", "atomicUpdate"]
CELLS = {"1": "1", "16": "16", "1024": "1024", "1048576": "2^20"}
COLOURS = {"cria": "#0b6bcb", "baseline": "#c2571a"}
WIDTH, HEIGHT, LEFT, TOP = 200, 190, 50, 50
LOWEST, HIGHEST = -5, 3


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def panel(position: int, case: str, results: dict[str, dict[str, float]]) -> list[str]:
    left, top = LEFT + position % 4 * WIDTH, TOP + position // 4 * (HEIGHT + 20)
    xs = [left + 20 + column * (WIDTH - 60) / 3 for column in range(len(CELLS))]

    def y_of(power: float) -> float:
        return top + 15 + (HIGHEST - power) / (HIGHEST - LOWEST) * (HEIGHT - 35)

    parts = [text(left + WIDTH / 2 - 10, top + 5, case)]
    for power in range(LOWEST + 1, HIGHEST, 2):
        parts.append(f'<path d="M{left} {y_of(power):.0f}h{WIDTH - 20}" stroke="#ddd"/>')
        if position % 4 == 0:
            parts.append(text(left - 4, y_of(power) + 4, f"{10**power:g}", "end"))
    parts += [text(x, top + HEIGHT - 5, label) for x, label in zip(xs, CELLS.values(), strict=True)]
    for side, colour in COLOURS.items():
        ys = [y_of(math.log10(results[f"atomic/{case}/{cells}"][side])) for cells in CELLS]
        points = " ".join(f"{x:.0f},{y:.0f}" for x, y in zip(xs, ys, strict=True))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
    return parts


def main() -> None:
    report = json.loads(Path(sys.argv[1]).read_text())
    results = {run["name"].split("/iterations")[0]: run for run in report["benchmarks"]}
    print('<svg xmlns="http://www.w3.org/2000/svg" width="850" height="460" font-family="sans-serif" font-size="12">')
    print('<rect width="850" height="460" fill="white"/>')
    print(text(10, 22, f"10^9 updates a second, by the number of cells, on an {report['context']['device']}", "start"))
    for position, (side, colour) in enumerate(COLOURS.items()):
        print(text(720 + 40 * position, 22, side, "start", colour))
    for position, case in enumerate(CASES):
        print("\n".join(panel(position, case, results)))
    print("</svg>")


main()
