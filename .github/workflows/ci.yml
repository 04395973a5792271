name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: rustup toolchain install 1.100 --profile default && rustup default 1.100
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run

  tests:
    strategy:
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: cargo test --workspace --locked

  oldest-rust:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.100 --profile minimal
      - run: cargo +1.100 check --locked

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: gate
        uses: ./.github/actions/evalcmp
        with:
          baseline: fixtures/inspect/headline-up-check-down/baseline.eval
          current: fixtures/inspect/headline-up-check-down/current.eval
          fail-on-regression: false
          # Both runs are fixtures of this checkout.
          base-ref: none
          expect-commit: none
          comment: false
      - run: test "$BLOCKING" = 2
        env:
          BLOCKING: ${{ steps.gate.outputs.blocking-changes }}
