#!/usr/bin/env bash
# Makes every figure in the README's speed section, and docs/speed.svg, from the runs in benchmarks/results.
# Usage: update_readme.sh [--check] [PROGRAM]. With --check it changes nothing, and fails if they are out of date.
set -euo pipefail
root=$(dirname "$0")/..
action=(cp)
if [[ ${1:-} == --check ]]; then
  action=(diff)
  shift
fi
program=${1:-$root/build/bin/gpuduel}
saved=$root/benchmarks/results
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$program" report "$saved/full.json" -o "$scratch/speed.svg" -o "$scratch/report.md"
# Exit code 1 only says that a row misses its target.
"$root/benchmarks/targets.py" "$saved/h100-headline.json" "$saved/h100-torch.json" >"$scratch/targets.md" 2>/dev/null ||
  [[ $? == 1 && -s $scratch/targets.md ]]

# against NAME PEER [ALGORITHMS]: a table row with the ratios to this peer, the largest first.
against() {
  local ratios
  ratios=$(awk -F ' *[|] *' -v peer="$2" -v algorithms="^(${3:-.*})\$" '$6 == peer && $2 ~ algorithms {
    sub(/, /, " on ", $2)
    printf "%s%s|%#.3g\n", $2, ($3 == "cuda/tuned" ? "" : " as `" $3 "`"), $8
  }' "$scratch/targets.md" | sort -s -t '|' -k2,2gr | tr '|' ' ' | paste -sd ,)
  [[ -z $ratios ]] || echo "| $1 | ${ratios//,/, } |"
}

export LC_ALL=C
{
  sed '/^<!-- Made by benchmarks\/update_readme.sh/q' "$root/README.md"
  counts=$(sed -n '/^## /q; s/\*\*//g; s/^- //p' "$scratch/report.md" | paste -sd '|' | sed 's/|/. Of those that agree: /; s/|/; /g')
  echo "$(grep -m 1 '^Measured on ' "$scratch/report.md"). $counts."
  echo
  sed -n '/^## /q; /^|/,$p' "$scratch/report.md"
  echo "![GL's time over CUDA's for each algorithm, textbook beside tuned](docs/speed.svg)"
  echo
  echo '| At larger sizes, against | CUDA is this many times as fast |'
  echo '|---|---|'
  against CUB peer/cub
  against 'cuBLAS, float32' peer/cublas
  against cuSPARSE peer/cusparse
  against PyTorch PyTorch 'select|kmeans|heat'
  echo
  sed -n '/^<!-- End of what it makes/,$p' "$root/README.md"
} >"$scratch/README.md"

if ! { "${action[@]}" "$scratch/README.md" "$root/README.md" && "${action[@]}" "$scratch/speed.svg" "$root/docs/speed.svg"; }; then
  echo "README.md or docs/speed.svg is out of date; run benchmarks/update_readme.sh" >&2
  exit 1
fi
