#!/usr/bin/env bash
# Usage: bundle_test.sh CMAKE SOURCE BUILD
set -euo pipefail
cmake=$1 saved=$2/benchmarks/results build=$3
bundle=$(mktemp -d)
trap 'rm -rf "$bundle"' EXIT

"$cmake" --install "$build" --component bundle --prefix "$bundle"
"$bundle/bin/gpuduel" devices
"$bundle/benchmarks/targets.py" "$saved/h100-headline.json" "$saved/h100-torch.json"
