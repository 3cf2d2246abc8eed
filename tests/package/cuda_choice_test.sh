#!/usr/bin/env bash
# Which cards the build compiles for, and why it leaves CUDA out, with stand-ins for nvcc and nvidia-smi.
# Usage: cuda_choice_test.sh CMAKE SOURCE
set -euo pipefail
cmake=$1 source=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset CUDACXX CUDAARCHS CUDAHOSTCXX CUDAFLAGS
export CUDA_PATH=$scratch PATH=$scratch/bin:$PATH CMAKE_PREFIX_PATH=$scratch${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}

mkdir bin
cat >bin/nvcc <<'TEXT'
#!/usr/bin/env bash
case $RELEASE in
  13.*) targets=(75 80 86 87 88 89 90 100 110 103 120 121) ;;
  12.8) targets=(50 52 60 61 70 72 75 80 86 87 89 90 100 101 120) ;;
  *) targets=(50 52 60 61 70 72 75 80 86 87 89 90) ;;
esac
case $* in
  --version) echo "Cuda compilation tools, release $RELEASE, V$RELEASE.1" ;;
  --list-gpu-arch) printf 'compute_%s\n' "${targets[@]}" ;;
  *'-ccbin g++-99'*)
    printf 'In file included from cuda_runtime.h:82:\nhost_config.h:143:2: error: #error -- unsupported GNU version!\n' >&2
    exit 1
    ;;
  *compute_999*) echo "nvcc fatal   : Unsupported gpu architecture 'compute_999'" >&2 && exit 1 ;;
esac
TEXT
cat >bin/nvidia-smi <<'TEXT'
#!/usr/bin/env bash
[[ $CARDS != none ]] || { echo 'Driver/library version mismatch. NVML library version: 580.9' && exit 18; }
tr , '\n' <<<"$CARDS"
TEXT
chmod +x bin/*

cat >choose.cmake <<TEXT
cmake_minimum_required(VERSION 3.25)
include("$source/cmake/enable_cuda.cmake")
gpuduel_detail_check_cuda(reason)
message("\${reason}\${GPUDUEL_DETAIL_ARCHITECTURES}")
TEXT

# expect RELEASE CARDS PATTERN [CMAKE OPTION...]
expect() {
  local found
  found=$(RELEASE=$1 CARDS=$2 "$cmake" "${@:4}" -P choose.cmake 2>&1)
  # shellcheck disable=SC2053
  [[ $found == $3 && $found != *$'\n'* ]] || { echo "CUDA $1 with cards $2 gave '$found', not '$3'" && exit 1; }
}

expect 13.0 9.0 90
expect 12.4 7.0 70
expect 12.10 8.6,8.9,8.6 '86;89'
expect 13.0 none '75-virtual;90-real'
expect 13.0 '[N/A]' '75-virtual;90-real'

# A card that is newer than the toolkit.
expect 12.6 12.0 90-virtual
expect 12.8 10.3 100-virtual
expect 13.0 13.0 120-virtual

# A card that is too old for the toolkit or for the kernels, alone and beside a newer one.
expect 13.0 7.0 "the card's compute capability is 7.0, and with CUDA 13.0 gpuduel needs 7.5 or more"
expect 12.4 6.1 "the card's compute capability is 6.1, and with CUDA 12.4 gpuduel needs 7.0 or more"
expect 13.0 6.1,8.6 86

expect 11.8 8.6 '*/nvcc is from CUDA 11.8, and gpuduel needs 12.4 or later'
expect 12.3 8.6 '*/nvcc is from CUDA 12.3, *' "-DCMAKE_CUDA_COMPILER=$scratch/bin/nvcc"
CUDACXX=/bin/false expect 13.0 8.6 '/bin/false does not run, or is no nvcc'

expect 12.4 8.6 'nvcc fails on a small program (see *.log): unsupported GNU version' -DCMAKE_CUDA_HOST_COMPILER=g++-99
CUDAHOSTCXX=g++-99 expect 12.4 8.6 '*: unsupported GNU version'

# Named architectures win over the cards that are here.
expect 13.0 6.1 '80;90-real' '-DCMAKE_CUDA_ARCHITECTURES=80;90-real'
CUDAARCHS=89 expect 13.0 6.1 89
expect 13.0 9.0 "* Unsupported gpu architecture 'compute_999'" -DCMAKE_CUDA_ARCHITECTURES=999

# The whole project goes on, and the program will give the same reason.
reason='nvcc is from CUDA 12.0'
RELEASE=12.0 CARDS=8.6 "$cmake" -S "$source" -B build -G Ninja -DGPUDUEL_ONLY=map -DGPUDUEL_TESTS=OFF >configure.log
grep "building without the CUDA backend: .*$reason" configure.log
grep -q "$reason" build/compile_commands.json
