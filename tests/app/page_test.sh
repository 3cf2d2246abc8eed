#!/usr/bin/env bash
# Opens reports in Chromium at a phone's width and a laptop's. page_test.html says what must hold.
set -euo pipefail
program=$1
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! command -v chromium >/dev/null; then
  echo "chromium is not installed"
  [[ ${CI:-} == true ]] && exit 1
  exit 77
fi

# Markup, and a word that is too long for any line, in every string of a result file.
name="</title></svg><img src=x onerror=alert(1)><script>alert(2)</script>$(printf 'W%.0s' {1..90})"
device='"available": true, "device": "'$name'", "kind": "gpu", "driver": "'$name'", "uuid": "1"'
row() {
  echo '{"algorithm": "'"$name"'", "variant": "'"$1"'", "size": "'"$name"'", "files": ["'"$name"'"], "idea": "'"$name"'",
    "columns": ["'"$name"'"], "arguments": ["'"$name"'"], "notes": ["'"$name"'"], "sources": ["'"$name"'"],
    "status": "identical", "compute_ms": {"median": 2, "low": 1, "high": 3}}'
}
cat >"$scratch/<b>.json" <<JSON
{"format": 1, "sources": {"$name": "$name"},
 "machine": {"command": "$name", "date": "$name", "backends": [{"name": "gl", $device}, {"name": "cuda", $device}]},
 "results": [$(row gl/tuned), $(row cuda/tuned), $(row "cuda/$name")]}
JSON
"$program" report "$scratch/<b>.json" -o "$scratch/hostile.html"
"$program" report "$here/../../benchmarks/results/full.json" -o "$scratch/real.html"
cp "$here/page_test.html" "$scratch"

# The sandbox does not start as root, as in a container. No host name resolves, so nothing leaves the machine.
HOME=$scratch timeout 300 chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
  --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$scratch/profile" --allow-file-access-from-files \
  --dump-dom "file://$scratch/page_test.html" >"$scratch/output" 2>"$scratch/errors" || cat "$scratch/errors"
sed -n '/<pre id="findings">/,/<\/pre>/p' "$scratch/output"
grep -q '<pre id="findings">4 pages, 0 faults' "$scratch/output"
