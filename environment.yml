# The whole toolchain, with no root: micromamba create -f environment.yml && micromamba activate gpuduel
# OpenGL comes from the system, because conda-forge's Mesa would hide the system's own drivers.
name: gpuduel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake>=3.25
  - ninja
  - gcc=14
  - gxx=14
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - catch2
  - cli11
  - fmt
  - glfw
  - glm
  - libboost-devel
  - libiconv
  - libjpeg-turbo
  - libpng
  - minizip
  - nlohmann_json
  - tomlplusplus
  - zlib
  - python
  - pip
  - pip:
      - glad2
