#!/usr/bin/env bash
# Adds to a wheel the libraries that other machines may lack. It needs auditwheel and patchelf.
#
#   repair_wheel.sh WHEEL FOLDER
set -euo pipefail
libraries=$(mktemp -d)
trap 'rm -rf "$libraries"' EXIT

# GLFW 3.3 does not load without libX11, which a server may lack and a wheel must not carry, since drivers use it too.
# So our copy links a library whose X11 functions all return 0, which GLFW takes for "no display". Where there is a
# libX11, --auxiliary has the loader use its functions instead.
glfw=$libraries/libglfw.so.3
cp "$(cc -print-file-name=libglfw.so.3)" "$glfw"
nm --dynamic --undefined-only "$glfw" | awk '$2 ~ /^X/ { print "long " $2 "(void) { return 0; }" }' |
  cc -x c - -shared -fPIC -Wl,--auxiliary=libX11.so.6,-soname=liboptional-x11.so -o "$libraries/liboptional-x11.so"
patchelf --replace-needed libX11.so.6 liboptional-x11.so "$glfw"

LD_LIBRARY_PATH=$libraries auditwheel repair --plat "manylinux_2_35_$(uname -m)" --only-plat --wheel-dir "$2" "$1"
