#!/usr/bin/env bash
# Every table row that the benchmark scripts make from the saved runs must stand in docs/performance.md.
set -euo pipefail
cd "$(dirname "$0")/../.."
saved=benchmarks/results

page_shows() {
  local rows
  rows=$("$@" | grep '^|') || true # Exit code 1 only says that a row misses its target.
  [[ -n $rows ]] || { echo "no table from: $*"; exit 1; }
  if grep -vxF -f docs/performance.md <<<"$rows"; then
    echo "docs/performance.md lacks these rows from: $*"
    exit 1
  fi
}

refuses() {
  local message status=0
  message=$("$@" 2>&1) || status=$?
  [[ $status == 2 && $message == cannot* ]] || { echo "code $status and '$message' from: $*"; exit 1; }
}

page_shows benchmarks/targets.py "$saved/h100-headline.json" "$saved/h100-torch.json"
page_shows benchmarks/awkward_inputs.py list "$saved"/awkward/*.json
for bad in missing.json README.md "$saved/h100-torch.json"; do
  refuses benchmarks/targets.py "$bad" "$saved/h100-torch.json"
  refuses benchmarks/awkward_inputs.py list "$bad"
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
printf '#!/bin/sh\nkill -TERM $$\n' >"$scratch/dies"
chmod +x "$scratch/dies"
status=0
benchmarks/awkward_inputs.py measure "$scratch/dies" "$scratch/saved" map || status=$?
[[ $status == 3 ]] || { echo "a run that was killed gave code $status"; exit 1; }
[[ $(benchmarks/lessons.py check "$scratch/missing" 2>&1) == cannot* ]] || { echo "no clear error for a missing program"; exit 1; }
