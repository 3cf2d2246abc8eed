#!/usr/bin/env bash
# Packs the build, unpacks it as PREFIX, and uses the program from there.
# Usage: archive_test.sh CPACK SOURCE BUILD PREFIX
set -euo pipefail
cpack=$1 source=$2 build=$3 prefix=$4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() { echo "$1"; exit 1; }

"$cpack" --config "$build/CPackConfig.cmake" -B packed
rm -rf "$prefix" && mkdir "$prefix"
tar -xzf packed/gpuduel-*.tar.gz -C "$prefix" --strip-components=1

# As a whole path, since a tree in /gpuduel would be found in every <gpuduel/gpuduel.hpp>.
tree="((?<![\w.-])|-[IL]|-isystem)(\Q$source\E|\Q$build\E)(?![\w.-])"
if grep -rIP "$tree" "$prefix"; then fail "these lines name the tree that was packed"; fi
if ldd "$prefix/bin/gpuduel" | grep -E 'lib(fmt|glfw|png)' | grep -vF "$prefix"; then
  [[ -n ${CONDA_PREFIX:-} ]] || fail "the program does not use the archive's copies of these"
fi

# Through a link, as from a folder on the PATH.
ln -s "$prefix/bin/gpuduel" gpuduel
cited=$(sed -n 's/^version: //p' "$source/CITATION.cff")
[[ $(./gpuduel --version) == "gpuduel $cited" ]] || fail "--version and CITATION.cff disagree"
algorithm=$(./gpuduel list --json | grep -o '"name": *"[^"]*"' | sed -n '1s/.*"\(.*\)"/\1/p')
./gpuduel compare "$algorithm" --on gl,cuda-sim --require gl --require cuda-sim

if ./gpuduel list | grep -w '^ *map' >/dev/null; then
  ./gpuduel lab start vector-add lab --solution
  ./gpuduel lab check lab
fi
