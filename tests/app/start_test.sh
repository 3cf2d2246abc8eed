#!/usr/bin/env bash
# What only a new process can show: missing libraries and drivers, and the hidden window.
set -euo pipefail
program=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset DISPLAY WAYLAND_DISPLAY

expect() {
  local code=$1 text=$2 status=0
  shift 2
  "$@" >"$scratch/output" 2>&1 || status=$?
  if ((status != code)) || ! grep -q -- "$text" "$scratch/output"; then
    echo "expected code $code and '$text' from: $*"
    echo "got code $status and: $(cat "$scratch/output")"
    exit 1
  fi
}

if ldd "$program" | grep -E 'lib(EGL|GL|OpenGL|cuda|cudart|cublas)\.so'; then
  echo "the program would not start on a machine without these"
  exit 1
fi

# Empty files stand in for libraries that cannot be loaded.
touch "$scratch"/lib{EGL.so,EGL.so.1,cuda.so.1}
bare=(env "LD_LIBRARY_PATH=$scratch" "$program")
expect 0 'install libegl1' "${bare[@]}" devices
expect 0 'running cpu/reference' "${bare[@]}" run reduce
expect 3 'libEGL.so.1 is missing' "${bare[@]}" run reduce --on gl
expect 3 'cuda is required' "${bare[@]}" compare reduce --require cuda
expect 3 'write cuda-sim for cuda' "${bare[@]}" compare reduce --on cuda
expect 3 'no variant could be compared' "${bare[@]}" compare reduce --on gl
if grep 'write cuda-sim' "$scratch/output"; then exit 1; fi
list_to_full_disk() { "$program" list >/dev/full; }
expect 2 'standard output' list_to_full_disk

# The values fit, and no check of sizes foresees their text.
within_200_megabytes() { (ulimit -d 200000 && exec "$@"); }
if [[ $(ldd "$program") != *libasan* ]]; then
  expect 2 'the next step needs .* under ulimit -d' within_200_megabytes "$program" run map --size 8000000 --on cpu --json
fi

command -v xvfb-run >/dev/null || exit 77
expect 0 'through a hidden window' xvfb-run -a "${bare[@]}" compare voronoi --grid 16 --on gl --require gl
