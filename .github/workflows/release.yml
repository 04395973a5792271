# Builds the binary and the wheel for each platform, as artifacts of the run. It publishes nothing.
name: Release builds

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: 2_28
          args: --release --locked --out dist --manifest-path crates/evalcmp-py/Cargo.toml
      # This wheel has only the binary, which the artifact takes from the target directory.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: 2_28
          args: --release --locked --manifest-path crates/evalcmp-cli/Cargo.toml
      - uses: actions/upload-artifact@v7
        with:
          name: evalcmp-${{ matrix.target }}
          if-no-files-found: error
          path: |
            dist/*.whl
            target/${{ matrix.target }}/release/evalcmp
            target/${{ matrix.target }}/release/evalcmp.exe
