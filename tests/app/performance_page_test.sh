#!/usr/bin/env bash
# Every row that targets.py makes from the saved runs must stand in docs/performance.md.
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

# The lines that are expected come on standard input.
prints() {
  if grep -vxF -f <("$@" </dev/null); then
    echo "these lines are missing from: $*"
    exit 1
  fi
}

refuses() {
  local message status=0
  message=$("$@" 2>&1) || status=$?
  [[ $status == 2 && $message == cannot* ]] || { echo "code $status and '$message' from: $*"; exit 1; }
}

page_shows benchmarks/targets.py "$saved/h100-headline.json" "$saved/h100-torch.json"
page_shows benchmarks/targets.py goals "$saved/goals"
for bad in missing.json README.md "$saved/h100-torch.json"; do
  refuses benchmarks/targets.py "$bad" "$saved/h100-torch.json"
  refuses benchmarks/awkward_inputs.py list "$bad"
done
refuses benchmarks/targets.py goals missing
refuses benchmarks/awkward_inputs.py check false map

prints benchmarks/awkward_inputs.py list "$saved"/awkward/*.json <<'END'
| list-rank | 70001 | shuffled | cuda/tuned | 0.0968 | cuda/textbook | 0.073 | 1.33 |
Misses: 19. Pairs of times compared: 460.
END
prints benchmarks/awkward_inputs.py cliffs "$saved"/awkward/*.json <<'END'
| width | 30011 | cocircular | cuda/tuned | 6.94 | pattern clustered | 0.398 | 17.4 |
Cliffs: 30. Pairs of neighbours compared: 426.
END

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
printf '#!/bin/sh\nkill -TERM $$\n' >"$scratch/dies"
chmod +x "$scratch/dies"
status=0
benchmarks/awkward_inputs.py measure "$scratch/dies" "$scratch/saved" map || status=$?
[[ $status == 3 ]] || { echo "a run that was killed gave code $status"; exit 1; }

# Made-up times, for each verdict.
mkdir "$scratch/goals"
timed() { echo "{\"variant\": \"$1\", \"status\": \"$2\", \"compute_ms\": {\"median\": $3}, \"upload_ms\": $4}"; }
echo "{\"results\": [$(timed cuda/tuned within-bound 0.2 6)]}" >"$scratch/goals/diameter.json"
echo "{\"results\": [$(timed cuda/tuned differs 1 1)]}" >"$scratch/goals/heat.json"
echo "{\"results\": [$(timed cuda/tuned identical 2.1 1), $(timed peer/cub identical 2.2 1)]}" >"$scratch/goals/sort-indices.json"
prints benchmarks/targets.py goals "$scratch/goals" <<'END'
| diameter 1000000 uniform | cuda/tuned | compute | 0.2 | 0.3 | met |
| diameter 1000000 uniform | cuda/tuned | upload | 6 | 5 | short |
| heat 8192x8192 uniform --steps 256 | cuda/tuned | compute | | | differs |
| fit-circle 1000000 uniform | cuda/tuned | compute | | | not measured |
| sort 2^26 uniform --type u32 --indices | cuda/tuned, 1.1 times as fast as peer/cub | compute | 2.1 | 2 | short |
END

[[ $(benchmarks/lessons.py check "$scratch/missing" 2>&1) == cannot* ]] || { echo "no clear error for a missing program"; exit 1; }
