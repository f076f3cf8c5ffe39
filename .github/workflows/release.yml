name: release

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
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build the binary and the wheel
        run: |
          pip install "maturin[zig]>=1.9.4,<2"
          # On Linux, zig links against an old C library, so that the binary runs on most distributions.
          old_libc=()
          [[ $RUNNER_OS != Linux ]] || old_libc=(--zig --compatibility manylinux2014)
          maturin build --release --out dist ${old_libc[@]+"${old_libc[@]}"}
      - name: Try the wheel
        run: pip install dist/*.whl && whatholds demo
      - name: Pack the wheel's binary
        run: |
          python -m zipfile -e dist/*.whl wheel
          mkdir stage
          cp wheel/*.data/scripts/whatholds* LICENSE-APACHE LICENSE-MIT README.md stage
          chmod +x stage/whatholds*
          tar -czf "dist/whatholds-$(rustc --print host-tuple).tar.gz" -C stage .
      - uses: actions/upload-artifact@v7
        with:
          name: whatholds-${{ matrix.os }}
          path: dist

  guard-wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.10"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build one wheel for Python 3.10 and later
        run: |
          pip install "maturin[zig]>=1.9.4,<2" pytest
          # On Linux, zig links against an old C library, so that the wheel runs on most distributions.
          old_libc=()
          [[ $RUNNER_OS != Linux ]] || old_libc=(--zig --compatibility manylinux2014)
          maturin build --release --manifest-path python/Cargo.toml --out dist ${old_libc[@]+"${old_libc[@]}"}
      - name: Try the wheel
        run: pip install dist/*.whl && pytest --noconftest python/tests/test_session.py
      - uses: actions/upload-artifact@v7
        with:
          name: whatholds-guard-${{ matrix.os }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [build, guard-wheels]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
