#!/usr/bin/env bash
# The example's program compares and reports an algorithm that gpuduel does not know.
set -euo pipefail
life=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$life" compare life --generations 3 --on gl,cuda-sim --save "$scratch/life.json"
"$life" report "$scratch/life.json" -o "$scratch/life.csv" -o "$scratch/life.html"

expect() { grep -q -- "$2" "$scratch/$1" || { echo "$1 lacks '$2'"; exit 1; }; }
expect life.csv 'gl/textbook.*identical'
expect life.csv 'cuda-sim/textbook.*identical'
expect life.html 'One generation of one cell'
expect life.html next_generation
