# Runs a study in four shards and joins them. Copy it to .github/workflows/ in a checkout of whatholds,
# and store the provider's key as the secret MODEL_API_KEY.
name: real-model study

on:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --locked --release -p whatholds
      - run: mkdir rig && cp target/release/whatholds examples/shards/study.toml rig/
      - uses: actions/upload-artifact@v7
        with:
          name: rig
          path: rig

  shard:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    env:
      INDEX: ${{ matrix.index }}
      WHATHOLDS_CACHE_DIR: replies
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: rig
      # Saved even when the shard fails, so that running the job again pays only for what is left.
      - uses: actions/cache/restore@v6
        with:
          path: replies
          key: replies-${{ matrix.index }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: replies-${{ matrix.index }}-
      - run: chmod +x whatholds && ./whatholds run study.toml --shard "$INDEX/$COUNT" --out "shard-$INDEX"
        env:
          COUNT: ${{ strategy.job-total }}
          MODEL_API_KEY: ${{ secrets.MODEL_API_KEY }}
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: replies
          key: replies-${{ matrix.index }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.index }}
          path: shard-${{ matrix.index }}
          overwrite: true

  merge:
    needs: shard
    # It runs after a failed shard too, and says what is missing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
      - run: chmod +x rig/whatholds && rig/whatholds merge shard-* --out report
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
          overwrite: true
