# gpuduel and the compiler that its commands need, for x86-64 and ARM64. docs/platforms.md says how to use it.
# With CUDA: --build-arg BASE=nvidia/cuda:13.0.0-devel-ubuntu24.04
ARG BASE=debian:12

FROM ${BASE} AS toolchain
COPY cmake/packages.sh /gpuduel/cmake/
RUN bash -c 'source /gpuduel/cmake/packages.sh && require_packages "${build_packages[@]}" tini' \
  && rm -rf /var/lib/apt/lists/*
# Without `graphics`, NVIDIA's runtime leaves its OpenGL driver outside.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,graphics,utility

FROM toolchain AS devcontainer
RUN bash -c 'source /gpuduel/cmake/packages.sh && require_packages "${test_packages[@]}" ca-certificates gdb git sudo' \
  && useradd --create-home --shell /bin/bash developer \
  && echo 'developer ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/developer
USER developer

FROM toolchain
# Options for CMake, such as -DGPUDUEL_ONLY=heat.
ARG GPUDUEL_CMAKE
COPY . /gpuduel
RUN /gpuduel/run --version && cmake --install /gpuduel/build --prefix /usr/local --strip && rm -rf /gpuduel/build
# Whoever `docker run --user` names has no home to keep compiled code in.
ENV XDG_CACHE_HOME=/tmp/cache
WORKDIR /work
# As process 1, gpuduel would ignore Ctrl-C.
ENTRYPOINT ["tini", "--", "gpuduel"]
CMD ["--help"]
