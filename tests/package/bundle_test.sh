#!/usr/bin/env bash
# Usage: bundle_test.sh CMAKE SOURCE BUILD ALGORITHM...
set -euo pipefail
cmake=$1 saved=$2/benchmarks/results build=$3
bundle=$(mktemp -d)
trap 'rm -rf "$bundle"' EXIT

"$cmake" --install "$build" --component bundle --prefix "$bundle"
"$bundle/bin/gpuduel" devices
if [[ " ${*:4} " == *" reduce "* ]]; then
  printf '\xC9t\xE9\n1\n2\n' | "$bundle/bin/gpuduel" run reduce - --columns été --on cpu | grep -x 'value: 3'
  printf '\xFF\xFE4\0\n\0' | "$bundle/bin/gpuduel" run reduce - --on cpu | grep -x 'value: 4'
fi
# Exit code 1 only says that a row misses its target.
table=$("$bundle/benchmarks/targets.py" "$saved/h100-headline.json" "$saved/h100-torch.json") || [[ $? == 1 ]]
grep '^| heat | cuda/tuned |' <<<"$table"
