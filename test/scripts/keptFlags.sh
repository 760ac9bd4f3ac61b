#!/usr/bin/env bash
# What becomes of a target's C++ flags on the GPU backends, on x86-64. usage: keptFlags.sh PREFIX [CMAKE_ARGUMENT...]
set -euo pipefail
# shellcheck source=test/scripts/expect.sh
source "$(dirname "$0")/expect.sh"

lost="-fno-exceptions, -D_GLIBCXX_ASSERTIONS, -D.<an expression .*>, -mno-such-thing, the precompiled headers"
for backend in cuda hip; do
    build=$scratch/$backend log=$scratch/$backend.log
    cmake -G Ninja -B "$build" -S "$root/test/flags" --no-warn-unused-cli -Dcria_ROOT="$1" -DCRIA_BACKEND=$backend \
        "${@:2}" &>"$log" || cat "$log"
    become="that become ${backend^^}"
    expect 0 "kept $become keep these from C..: [^:]*-fopenmp[^:]* precompiled headers" cat "$log"
    expect 0 "kept $become have flags of their own in place of: (-O1, )?-DSIDE=1, -funroll-loops -- " cat "$log"
    expect 0 "kept $become do without these warning flags: [^:]*-Werror" cat "$log"
    expect 1 "^ $" grep -E "kept $become (cannot|get no)|switchedOff" "$log"
    expect 0 "lost $become cannot keep these from C..: $lost" cat "$log"
    expect 0 "CXX_VISIBILITY_PRESET .set ${backend^^}_VISIBILITY_PRESET., cxx_std_23 .set ${backend^^}_STANDARD." cat "$log"
    expect 0 "hostBranch $become cannot keep these from C..: -mavx2 .hostBranch.cpp compiles only without., -fopenmp " cat "$log"

    expect 0 "Linking" cmake --build "$build"
    expect 0 "^1 2 3 4 5 6 7 8 9 a, b > c; threads 7 $" "$build/kept/kept"
    expect 0 "^caught $" "$build/lost"
done

finish keptFlags
