name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    name: Every check, on Debian
    runs-on: ubuntu-24.04
    container:
      image: rust:1-bookworm
      # Docker's own profiles refuse the mount namespace of a test, and Wine's start without address randomization.
      options: --security-opt seccomp=unconfined --security-opt apparmor=unconfined
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  native:
    name: The tests, on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install numpy
      - if: runner.os == 'Linux'
        run: sudo apt-get install -y strace && sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo test --locked
      - run: cargo test --locked --test hall -- --ignored marking
      - run: python -m pip wheel --wheel-dir dist .
      - run: python .ci/package.py --try dist/*.whl
