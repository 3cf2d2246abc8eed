#!/usr/bin/env bash
# Makes the README's speed table and docs/speed.svg from benchmarks/results/full.json.
# Usage: update_readme.sh [--check] [PROGRAM]. With --check it changes nothing, and fails if they are out of date.
set -euo pipefail
root=$(dirname "$0")/..
action=(cp)
if [[ ${1:-} == --check ]]; then
  action=(diff)
  shift
fi
program=${1:-$root/build/bin/gpuduel}
results=$root/benchmarks/results/full.json
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$program" report "$results" -o "$scratch/speed.svg"
"$program" report "$results" --algorithm heat,reduce,voronoi,matmul,sort -o "$scratch/report.md"
{
  sed '/^<!-- Made by benchmarks\/update_readme.sh/q' "$root/README.md"
  sed -n 's/^Measured on .*/&\n/p' "$scratch/report.md"
  sed '1,/^## Verdict/d; /^## /,$d' "$scratch/report.md" | tail -n +2
  sed -n '/^<!-- End of what it makes/,$p' "$root/README.md"
} >"$scratch/README.md"

if ! { "${action[@]}" "$scratch/README.md" "$root/README.md" && "${action[@]}" "$scratch/speed.svg" "$root/docs/speed.svg"; }; then
  echo "README.md or docs/speed.svg is out of date; run benchmarks/update_readme.sh" >&2
  exit 1
fi
