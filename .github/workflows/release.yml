name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        product: [archive, wheel]
    runs-on: ubuntu-latest
    # What is built here also starts on Ubuntu 22.04. With no card, CUDA is built for Hopper and as PTX for sm_75.
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install git and the CUDA Toolkit
        run: |
          apt-get update -qq
          apt-get install -qq -y --no-install-recommends ca-certificates curl git
          curl -fsSLO https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg -i cuda-keyring_1.1-1_all.deb
          apt-get update -qq
          apt-get install -qq -y --no-install-recommends cuda-nvcc-13-0 cuda-cudart-dev-13-0 cuda-cccl-13-0
          echo /usr/local/cuda-13.0/bin >>"$GITHUB_PATH"
      - uses: actions/checkout@v4
      - name: Check that the tag names this version
        run: |
          grep -Fx "version: ${GITHUB_REF_NAME#v}" CITATION.cff
      - name: Build the archive
        if: matrix.product == 'archive'
        env:
          GPUDUEL_CMAKE: -DGPUDUEL_USE_FMA=OFF
        run: |
          ./run compare --require gl --require cuda-sim
          cpack --config build/CPackConfig.cmake -B build/dist
          grep -Fx GPUDUEL_HAS_CUDA:INTERNAL=ON build/CMakeCache.txt
      - name: Build the wheel
        if: matrix.product == 'wheel'
        run: |
          ./run wheel
          grep -Fx GPUDUEL_HAS_CUDA:INTERNAL=ON build/wheel/cmake/CMakeCache.txt
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.product }}
          path: |
            build/dist/*.tar.gz
            build/dist/*.whl
          if-no-files-found: error

  attach:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_REPO: ${{ github.repository }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Attach them to the tag's release, which is a draft if it is new
        run: |
          gh release view "$GITHUB_REF_NAME" ||
            gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
