# Tests isles on each system, and builds its wheels, binaries and source archive. They are kept as
# artifacts of the run: nothing is published.
name: Packages

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  system:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, runner: ubuntu-24.04 }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm }
          - { name: macos-x86_64, runner: macos-15-intel }
          - { name: macos-aarch64, runner: macos-15 }
          - { name: windows-x86_64, runner: windows-2025 }
          - { name: windows-aarch64, runner: windows-11-arm }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: dtolnay/rust-toolchain@stable

      - name: Test the crates and the command
        run: cargo test --locked --no-fail-fast

      # [tool.cibuildwheel] in pyproject.toml has the settings.
      - name: Build the wheel, and try it with each Python
        run: |
          python -m pip install 'cibuildwheel>=3,<4'
          python -m cibuildwheel --output-dir dist

      # An artifact keeps no permissions, and an archive does.
      - name: Take the binary from the wheel
        env:
          NAME: isles-${{ matrix.name }}
        run: |
          python -m zipfile --extract dist/*.whl unpacked
          mkdir "$NAME"
          cp unpacked/*.data/scripts/isles* unpacked/*.dist-info/licenses/* README.md "$NAME"
          chmod +x "$NAME"/isles*
          "$NAME/isles" --version
          tar -czf "dist/$NAME.tar.gz" "$NAME"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist
          if-no-files-found: error

  source:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: dtolnay/rust-toolchain@stable
        with:
          components: clippy, rustfmt

      - name: Run every test and linter
        run: .ci/run

      - name: Build the source archive, and install from it
        run: |
          python -m pip install build
          python -m build --sdist
          python -m pip install dist/*.tar.gz
          python -I scripts/try_installed.py

      - uses: actions/upload-artifact@v4
        with:
          name: source
          path: dist
          if-no-files-found: error
