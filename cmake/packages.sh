# shellcheck shell=bash
# What the build needs, by the names of Debian and Ubuntu, and how to get it.

# shellcheck disable=SC2034  # The scripts that source this file use the lists.
build_packages=(
  g++ cmake ninja-build catch2 python3-glad libglfw3-dev libglm-dev libcli11-dev libfmt-dev nlohmann-json3-dev
  libpng-dev libboost-context-dev libegl1 libegl-mesa0 libgl1-mesa-dri libimgui-dev fonts-dejavu-core
  libjpeg-dev libminizip-dev libtomlplusplus-dev zlib1g-dev
)
# shellcheck disable=SC2034
test_packages=(xvfb xauth xdotool libglx-mesa0 libgl1 locales)

name_requirements() {
  cat >&2 <<'TEXT'
run: gpuduel needs a C++20 compiler (g++ 12 or later), CMake 3.25, Ninja, glad 2 (pip install glad2), GLFW 3.3,
     GLM, CLI11, fmt, nlohmann_json, libpng, libjpeg, zlib, minizip, toml++, Boost.Context and Catch2, and at run
     time libEGL with an OpenGL 4.1 driver; Mesa's software one will do.
     The cuda backend also needs the CUDA Toolkit 12.4 or later.
TEXT
}

in_conda_environment() { [[ -x ${CONDA_PREFIX:-/nonexistent}/bin/glad ]]; }

# Installs those of the packages that are missing. Without apt, or inside a conda environment, it leaves the
# search to CMake.
require_packages() {
  if ! command -v apt-get >/dev/null || in_conda_environment; then
    command -v cmake >/dev/null && return
    name_requirements
    exit 3
  fi

  local missing
  mapfile -t missing < <(comm -23 <(printf '%s\n' "$@" | sort -u) \
    <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null | sed -n 's/^installed //p' | sort -u))
  ((${#missing[@]} > 0)) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "run: ask an administrator for: apt-get install ${missing[*]}" >&2
      exit 3
    fi
    apt=(sudo "${apt[@]}")
  fi
  echo "run: installing ${missing[*]}" >&2
  # One broken source fails the update, though the others may have all that is needed.
  "${apt[@]}" update >&2 </dev/null || true
  if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null </dev/null; then
    echo "run: that failed; as root, try: apt-get install ${missing[*]}" >&2
    exit 3
  fi
}
