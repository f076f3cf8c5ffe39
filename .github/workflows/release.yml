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
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build the binary and the wheel
        run: |
          pip install "maturin>=1.8,<2"
          maturin build --release --out dist
          cargo install --locked --path crates/whatholds --root stage --target-dir target
          cp LICENSE-APACHE LICENSE-MIT README.md stage/bin
          tar -czf "dist/whatholds-$(rustc --print host-tuple).tar.gz" -C stage/bin .
      - name: Try the wheel
        run: pip install dist/*.whl && whatholds demo
      - uses: actions/upload-artifact@v4
        with:
          name: whatholds-${{ matrix.os }}
          path: dist

  guard-wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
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
      - uses: actions/upload-artifact@v4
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
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
