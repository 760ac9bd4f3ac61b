"""Reads machine code: beside that of CUDA's own calls, and where lanes diverge. usage: sass.py SM CUOBJDUMP NVCC [FLAG...]"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from probes import ROOT, Tally, compile_to, kernel, split

SM, CUOBJDUMP, *NVCC = sys.argv[1:]
LOCAL = "__shared__ u32 s[32]; s[v & 31] = 0; __syncthreads();"
# cria's call, CUDA's, and an instruction that both must use.
TWINS = [
    ("onAcc::atomicAdd(acc, p, v);", "atomicAdd(p, v);", "RED"),
    ("*p = onAcc::atomicAdd(acc, p, v);", "*p = atomicAdd(p, v);", "ATOMG"),
    ("onAcc::atomicAdd(acc, (long*)p, v);", "atomicAdd((u64*)p, u64{v});", "RED"),
    ("onAcc::atomicAdd(acc, (f32*)p, 1, scope::system);", "atomicAdd_system((f32*)p, 1);", "RED"),
    ("onAcc::atomicAdd(acc, (f64*)p, 1);", "atomicAdd((f64*)p, 1);", "RED"),
    ("onAcc::atomicMax(acc, (int*)p, v, scope::block);", "atomicMax_block((int*)p, v);", "RED"),
    ("onAcc::atomicInc(acc, p, v);", "atomicInc(p, v);", "RED"),
    ("*p = onAcc::atomicCas(acc, p, v, 7);", "*p = atomicCAS(p, v, 7);", "ATOMG"),
    (LOCAL + "onAcc::atomicAdd(acc, s + v, 1, scope::block);", LOCAL + "atomicAdd(s + v, 1);", "ATOMS"),
    ("onAcc::sync(acc, scope::block);", "__syncthreads();", "BAR"),
    ("*p = onAcc::syncCount(acc, v);", "*p = __syncthreads_count(v);", "BAR"),
    ("*p = onAcc::warp::ballot(acc, v).bits();", "*p = __ballot_sync(~0U, v);", "VOTE"),
    ("*p = onAcc::warp::shfl(acc, v, 3);", "*p = __shfl_sync(~0U, v, 3);", "SHFL"),
    ("*p = onAcc::warp::shflUp(acc, v, 3);", "*p = __shfl_up_sync(~0U, v, 3);", "SHFL"),
    ("*p = onAcc::warp::shflDown(acc, v, 3);", "*p = __shfl_down_sync(~0U, v, 3);", "SHFL"),
    ("*p = onAcc::warp::shflXor(acc, v, 3);", "*p = __shfl_xor_sync(~0U, v, 3);", "SHFL"),
]
# Everything but integer arithmetic and moves, in which the two may differ by a few for a partial warp's clamp.
SIGNIFICANT = r"\b((?:RED|ATOM|BAR|VOTE|SHFL|SEL|BRA|CALL|MEMBAR|CCTL|QSPC|WARPSYNC|LD[GSL]?\b|ST[GSL]?\b)[\w.]*)"


def trusted_masks(code: str) -> list[str]:
    """The collectives that take all running lanes to hold the same mask, where they may not.

    ptxas writes those as an unguarded BRA.DIV on one lane's copy, or as a WARPSYNC without EXCLUSIVE before a vote,
    match or reduction. That is right for a constant, and for the mask of the active lanes until the next branch, where
    groups with other masks can join.
    """
    instructions = re.findall(r"/\*([0-9a-f]{4,})\*/\s+(.*?)\s*;", code)
    targets = {int(target, 16) for target in re.findall(r"\b(?:BRA|BSSY)\b.*?0x([0-9a-f]+) ;", code)}
    fresh: set[str] = set()
    copied: dict[str, str] = {}
    loosely_synced = False
    found = []
    for address, text in instructions:
        if int(address, 16) in targets:
            fresh.clear()
        name, first, *rest = [*re.split(r"[ ,]+", text.replace(".reuse", "")), ""]
        takes_active_lanes = name == "VOTE.ANY" and rest[:2] == ["PT", "PT"]
        combines = name.startswith(("VOTE.", "MATCH", "REDUX")) and not takes_active_lanes
        if (name == "BRA.DIV" and first in copied and copied[first] not in fresh) or (combines and loosely_synced):
            found.append(f"{address}: {text}")
        if name.startswith("WARPSYNC"):
            loosely_synced = name == "WARPSYNC" and first.startswith("R") and first not in fresh
        elif name == "R2UR":
            copied[first] = rest[0]
        elif name == "UMOV":
            copied.pop(first, None)
        elif takes_active_lanes:
            fresh.add(first)
        elif re.search(r"\b(BRA|BSYNC|CALL|RET|YIELD)\b", text):
            fresh.clear()
            loosely_synced = False
    return found


def functions_of(source: str, *flags: str) -> dict[str, str]:
    with tempfile.NamedTemporaryFile() as cubin:
        command = [*NVCC, f"-arch=sm_{SM}", "-cubin", "-DCRIA_BACKEND_CUDA", *flags]
        built = compile_to(command, source, Path(cubin.name))
        if built.returncode != 0:
            sys.exit(built.stderr)
        return split(subprocess.check_output([CUOBJDUMP, "-sass", cubin.name], text=True), r"Function : (\w+)")


def main() -> None:
    source = ""
    for i, (ours, theirs, _) in enumerate(TWINS):
        for name, body in [(f"ours{i}", ours), (f"theirs{i}", theirs)]:
            source += kernel(name, "u32* p", "p += 2 * threadIdx.x; [[maybe_unused]] u32 const v = p[1];" + body)
    kernels = functions_of(source)

    # CUDA reads through the read-only path only because one of these kernels writes no global memory at all.
    kernels = {name: code.replace(".CONSTANT", "") for name, code in kernels.items()}
    tally = Tally()
    for i, (ours, _, instruction) in enumerate(TWINS):
        found = re.findall(SIGNIFICANT, kernels[f"ours{i}"])
        tally.expect(ours, found, re.findall(SIGNIFICANT, kernels[f"theirs{i}"]))
        tally.expect(f"{ours} uses {instruction}", any(name.startswith(instruction) for name in found), True)
    for flag, functions in [("-rdc=false", 4), ("-rdc=true", 5)]:
        divergent = functions_of(f'#include "{ROOT}/test/codegen/divergent.cu"\n', flag)
        tally.expect(f"functions with {flag}", sum("divergent" in name for name in divergent), functions)
        for name, code in divergent.items():
            tally.expect(f"with {flag}, {name} trusts a mask at", trusted_masks(code)[:3], [])
    tally.finish(f"SASS for sm_{SM}")


main()
