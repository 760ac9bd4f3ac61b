# shellcheck shell=bash disable=SC2154 # cache comes from lib.sh
# Installs the GPU compilers that `ci/test --all` uses. Sourced after lib.sh.

condaInstall() {
    have micromamba || die "the GPU toolchains come from conda-forge: put micromamba on PATH and run this again"
    say "installing ${*:2} into $1"
    rm -rf "$1"
    quietly micromamba create -y -p "$1" -c conda-forge "${@:2}"
}

# needCuda VERSION installs that toolkit, with its disassemblers, into $cache/cuda-VERSION.
needCuda() {
    local prefix=$cache/cuda-$1
    [[ -e $prefix/complete ]] && return
    condaInstall "$prefix" "cuda-version=$1" cuda-nvcc-impl cuda-cudart-dev cuda-cuobjdump cuda-nvdisasm \
        cuda-profiler-api libcurand-dev
    # With clang as the CUDA compiler, CMake looks for the linker beside the headers.
    ln -sf "$prefix"/bin/{nvlink,fatbinary,crt} "$prefix"/targets/*/bin
    touch "$prefix/complete"
}

# unpackHipHeaders SUITE FOLDER. Private lists leave the machine's own apt configuration alone.
unpackHipHeaders() {
    local mirror apt=$2/apt
    # shellcheck disable=SC2016 # apt expands the field
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ $mirror ]] || die "HIP's headers come from a Debian mirror, and apt knows none: install ROCm instead"
    say "unpacking libamdhip64-dev from Debian $1 into $2"
    mkdir -p "$apt/lists/partial" "$apt/cache"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >"$apt/sources.list"
    local options=(-o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache")
    quietly apt-get "${options[@]}" update
    (cd "$apt" && quietly apt-get "${options[@]}" download "libamdhip64-dev/$1")
    dpkg -x "$apt"/libamdhip64-dev_*.deb "$2"
    rm -r "$apt"
}

# Assembles a ROCm that compiles and links in $cache/rocm, with bin/hip-clang-19 and bin/hip-clang-22.
needRocm() {
    local prefix=$cache/rocm version config
    installPackages clang-19 clang-tools-19 lld-19 llvm-19 libclang-rt-19-dev clang-22 lld-22 debian-archive-keyring
    [[ -e $prefix/complete ]] && return
    condaInstall "$prefix" hip-runtime-amd=6.3.3 rocm-device-libs=6.4.3
    ln -s lib/amdgcn "$prefix/amdgcn"

    # The conda-forge packages have no headers and no CMake package.
    unpackHipHeaders forky "$prefix/debian"
    mkdir -p "$prefix"/{bin,include,share,lib/cmake/hip}
    cp -r "$prefix/debian/usr/include/hip" "$prefix/include"
    cp -r "$prefix/debian/usr/share/hip" "$prefix/share"
    for config in "$prefix"/debian/usr/lib/*/cmake/hip/hip-config*.cmake; do
        sed 's|/\.\./\.\./\.\./\.\./|/../../../|; s|lib/x86_64-linux-gnu|lib|g' "$config" \
            >"$prefix/lib/cmake/hip/${config##*/}"
    done

    # With -L only among the linker flags, CMake fails to identify the compiler and drops -std and -O.
    echo "--rocm-path=$prefix -L$prefix/lib -Wl,-rpath,$prefix/lib" >"$prefix/clang.cfg"
    # These headers still use a macro that clang 22 has dropped. cria reads neither it nor HIP's warpSize.
    local flags=([19]="" [22]=-D__AMDGCN_WAVEFRONT_SIZE=32)
    for version in 19 22; do
        printf '#!/bin/sh\nexec clang++-%s --config=%q %s "$@"\n' "$version" "$prefix/clang.cfg" "${flags[version]}" \
            >"$prefix/bin/hip-clang-$version"
        chmod +x "$prefix/bin/hip-clang-$version"
    done
    touch "$prefix/complete"
}
