"""Reads machine code: beside that of CUDA's own calls, and where lanes diverge. usage: sass.py SM CUOBJDUMP NVCC [FLAG...]"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from probes import ROOT, Tally, compile_to, kernel, split

SM, CUOBJDUMP, *NVCC = sys.argv[1:]
LOCAL = "__shared__ u32 s[32]; s[v & 31] = 0; __syncthreads();"
DECLARATIONS = """
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
CRIA_CONSTANT(ourTable, Pack<u32, 8>{});
CRIA_GLOBAL(ourCount, 0U);
__constant__ u32 theirTable[8];
__device__ u32 theirCount;
struct Exchanging {
    using LargeShared = Pack<u32, 20000>;
    CRIA_FN_ACC void operator()(onAcc::Acc const& acc, View<u32> cells) const {
        auto items = algo::block::load<4>(acc, cells, 0);
        auto& large = *onAcc::largeShared<LargeShared>(acc);
        large[items[0]] = items[1];
        algo::block::toStriped<128>(acc, items);
        items[0] = large[items[2]];
        algo::block::store(acc, cells, 0, items);
    }
};
void launch(onHost::Queue const& queue, View<u32> cells) { queue.enqueue(onHost::ThreadSpec{}, Exchanging{}, cells); }
"""
TILE = "cg::tiled_partition<8>(cg::this_thread_block())"
CLUSTER = LOCAL + "cg::this_cluster().sync(); [[maybe_unused]] u32* const far = "
OUR_MAP, THEIR_MAP = (
    CLUSTER + "onAcc::mapShared(acc, s + 1, v);",
    CLUSTER + "cg::this_cluster().map_shared_rank(s + 1, v);",
)
FAR = '"r"((u32)__cvta_generic_to_shared(far))'
SHARED_ADD = f'asm volatile("red.shared.add.u32 [%0], %1;" :: {FAR}, "r"(v));'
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
    ("*p = onAcc::warp::tile<32>(acc).reduce(v);", "*p = __reduce_add_sync(~0U, v);", "REDUX"),
    ("*p = onAcc::warp::tile<8>(acc).shfl(v, 3);", f"*p = {TILE}.shfl(v, 3);", "SHFL.IDX"),
    ("*p = onAcc::warp::tile<8>(acc).shflUp(v, 3);", f"*p = {TILE}.shfl_up(v, 3);", "SHFL.UP"),
    ("*p = onAcc::warp::tile<8>(acc).shflXor(v, 3);", f"*p = {TILE}.shfl_xor(v, 3);", "SHFL.BFLY"),
    ("*p = onAcc::warp::tile<8>(acc).ballot(v).bits();", f"*p = {TILE}.ballot(v);", "VOTE"),
    (OUR_MAP + "*p = *far;", THEIR_MAP + "*p = *far;", "LD"),
    (OUR_MAP + "*far = v;", THEIR_MAP + "*far = v;", "ST"),
    (
        OUR_MAP + "onAcc::atomicAdd(acc, far, v);",
        THEIR_MAP + f"if (__isShared(far)) {SHARED_ADD} else atomicAdd(far, v);",
        "ATOM.E.ADD",
    ),
    (
        OUR_MAP + "((onAcc::Barrier<scope::Cluster>*)far)->arriveAndDrop(acc);",
        THEIR_MAP + f'asm volatile("mbarrier.arrive_drop.release.cluster.shared::cluster.b64 _, [%0];" :: {FAR});',
        "SYNCS.ARRIVE",
    ),
    ("*p = onAcc::valueOf(acc, ourTable)[v];", "*p = theirTable[v];", "LDC"),
    ("onAcc::atomicAdd(acc, &onAcc::valueOf(acc, ourCount) + v, v);", "atomicAdd(&theirCount + v, v);", "RED"),
    ('onAcc::print(acc, "v is ", v);', 'printf("%s%llu\\n", "v is ", u64{v});', "CALL"),
    ("*p = onAcc::loadStreaming(acc, p + v);", "*p = __ldcs(p + v);", "LDG.E.EF"),
    ("onAcc::storeStreaming(acc, (f32x4*)p, {1, 2, 3, 4});", "__stcs((float4*)p, {1, 2, 3, 4});", "STG.E.EF.128"),
    ("*(f32*)p = math::fast::exp(v);", "*(f32*)p = __expf(v);", "MUFU.EX2"),
    ("*(f32*)p = math::fast::log(v);", "*(f32*)p = __logf(v);", "MUFU.LG2"),
    ("*(f32*)p = math::fast::sin(v);", "*(f32*)p = __sinf(v);", "MUFU.SIN"),
    ("*(f32*)p = math::fast::cos(v);", "*(f32*)p = __cosf(v);", "MUFU.COS"),
    ("*(f32*)p = math::fast::divide(3, v);", "*(f32*)p = __fdividef(3, v);", "MUFU.RCP"),
    ("*p = math::mulHi(*p, v);", "*p = __umulhi(*p, v);", "IMAD.HI"),
    ("*p = math::bitReverse(v);", "*p = __brev(v);", "BREV"),
    ("*p = math::bytePermute(*p, v, 0x5140);", "*p = __byte_perm(*p, v, 0x5140);", "PRMT"),
]
# Everything but integer arithmetic and moves, in which the two may differ by a few for a partial warp's clamp.
SIGNIFICANT = (
    r"\b((?:RED|ATOM|BAR|VOTE|SHFL|SEL|BRA|CALL|MEMBAR|CCTL|QSPC|WARPSYNC|MUFU|BREV|SYNCS|LD[GSL]?\b|ST[GSL]?\b)[\w.]*)"
)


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
    source = DECLARATIONS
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
        tally.expect(f"{ours} uses {instruction}", f" {instruction}" in kernels[f"ours{i}"], True)
    (exchanging,) = [code for name, code in kernels.items() if "Exchanging" in name]
    accesses = set(re.findall(r"\b(?:LD|ST)[GSL]?(?:\.E)?(?:\.128)?(?=[ .])", exchanging)) - {"LDG.E", "STG.E"}
    # Raising a fault takes generic ones.
    expected = {"LDG.E.128", "STG.E.128", "LDS", "STS"}
    tally.expect("the accesses of block items and largeShared", accesses - {"LD.E", "ST.E"}, expected)
    tally.expect("their loads of shared memory", len(re.findall(r"\bLDS\b", exchanging)), 4)
    for flag, functions in [("-rdc=false", 4), ("-rdc=true", 5)]:
        divergent = functions_of(f'#include "{ROOT}/test/codegen/divergent.cu"\n', flag)
        tally.expect(f"functions with {flag}", sum("divergent" in name for name in divergent), functions)
        for name, code in divergent.items():
            tally.expect(f"with {flag}, {name} trusts a mask at", trusted_masks(code)[:3], [])
    tally.finish(f"SASS for sm_{SM}")


main()
