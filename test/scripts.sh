#!/usr/bin/env bash
# Tries the programs and the CMake package as a user would. usage: scripts.sh CPU_BUILD [GPU_BUILD...]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
passed=0 failed=0

# expect STATUS PATTERN COMMAND... checks the exit status, and the output with its lines joined.
expect() {
    local output status=0
    output=$("${@:3}" 2>&1) || status=$?
    if ((status == $1)) && [[ $(tr -s ' \n' ' ' <<<"$output") =~ $2 ]]; then
        ((++passed))
    else
        ((++failed))
        printf 'expected status %s and /%s/ from: %s\ngot status %s and:\n%s\n' "$1" "$2" "${*:3}" "$status" "$output"
    fi
}

count=$1/examples/countBytes
printf 'abb\r\nbbb' >"$scratch/a file"
expect 0 "8 bytes 0x62 'b' 5 #{50} 0x0a .n 1 #{10} .*GB/s" "$count" "$scratch/a file"
expect 0 " 0 bytes $" "$count" /dev/null
truncate -s $((2 ** 32 + 5)) "$scratch/large"
expect 0 "0x00 4294967301 #" "$count" "$scratch/large"
expect 1 "^cannot read .*: Is a directory $" "$count" "$scratch"
expect 1 "^cria: cannot read nowhere: no such file $" "$root/ci/demo" nowhere
expect 1 "^cria: cannot read .*: it is a folder $" "$root/ci/demo" "$scratch"
expect 1 "CRIA_WARP_SIZE is '48', but must be 32 or 64" env CRIA_WARP_SIZE=48 "$count" /dev/null

expect 0 "add u16 native native .* mul f32 emulated" "$1/cria-info"
expect 0 '"host": . ."operation": "add", "type": "u8", "lowering": ."warp":"native"' "$1/cria-info" --json
expect 1 "has no target 'sm_90'; it has host" "$1/cria-info" --target sm_90

configure() { cmake -G Ninja -B "$scratch/$1" "${@:2}"; }
expect 1 "CRIA_BACKEND is 'cdua'. Set it to one of: cuda, hip, cpu" configure typo -S "$root" -DCRIA_BACKEND=cdua
expect 1 "needs a CUDA compiler, and none was found. Put nvcc" env CUDACXX=/bin/false \
    cmake -G Ninja -B "$scratch/none" -S "$root" -DCRIA_BACKEND=cuda

consume() { configure "$1" -S "$root/test/consumer" "${@:2}" && cmake --build "$scratch/$1" && "$scratch/$1/app"; }
for build; do cmake --install "$build" --prefix "$scratch/installed" >/dev/null; done
mv "$scratch/installed" "$scratch/moved"
expect 0 "cpu: 2 $" consume package -DCMAKE_PREFIX_PATH="$scratch/moved" -DCRIA_BACKEND=cpu
expect 0 "cpu: 2 $" consume source -DCRIA_SOURCE_DIR="$root" -DCRIA_BACKEND=cpu
if [[ -d $scratch/moved/lib/cmake/cria/cuda ]]; then
    expect 0 "using the cuda backend.*cuda: (2|no device) $" consume auto -DCMAKE_PREFIX_PATH="$scratch/moved"
elif (($# == 1)); then
    expect 1 "the cuda backend is not installed here" consume absent -DCMAKE_PREFIX_PATH="$scratch/moved" -DCRIA_BACKEND=cuda
fi

echo "scripts: $passed passed, $failed failed"
((failed == 0))
