name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    # .ci/run needs Debian 12's versions of the linters. There is no nvcc here, so the simulator runs the kernels.
    container: debian:12
    timeout-minutes: 90
    steps:
      # Without git, the checkout would be plain files.
      - name: Install git
        run: |
          apt-get update -qq
          apt-get install -qq -y --no-install-recommends ca-certificates git
          git config --system --add safe.directory '*'
      - uses: actions/checkout@v4
      - run: .ci/run
