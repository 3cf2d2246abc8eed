#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
source=$(dirname "$(realpath "$0")")
[[ ! -d $source/source ]] || source+=/source
cd "$source"

missing=()
for package in g++ libegl1 libegl-mesa0 libgl1-mesa-dri; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
if ((${#missing[@]} > 0)); then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi

# Mesa and the compiler need the image's own libraries, so only those that it lacks are kept.
installed=$(PATH=$PATH:/sbin ldconfig -p)
for library in gpuduel/lib/*; do
  [[ $installed != *$'\t'"${library##*/} "* ]] || rm "$library"
done
export LD_LIBRARY_PATH=$source/gpuduel/lib

chmod +x gpuduel/bin/gpuduel gpuduel/libexec/gpuduel/lab-worker
if ! gpuduel/bin/gpuduel --version; then
  echo "gpuduel was built on a newer system than this image. Choose a newer base image on Gradescope." >&2
  exit 1
fi

# Grading first tries the machine and the lab's solution, so a fault shows now and not in a student's grade.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/submissions"
cp -r lab/starter "$scratch/submissions/starter"
gpuduel/bin/gpuduel lab grade ./lab "$scratch/submissions" -o "$scratch/grades" --on gl,cuda-sim

# Students' code could read it.
rm -rf lab/solution
