# A tag such as v0.2.0 builds calibra for Windows, macOS and Linux, and attaches the binaries to a release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # With its C runtime linked in, it starts on a computer that has no Visual C++ libraries.
          - { name: windows, runner: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
          - { name: macos-apple-silicon, runner: macos-latest, target: aarch64-apple-darwin }
          - { name: macos-intel, runner: macos-15-intel, target: x86_64-apple-darwin }
          # A binary needs a C library at least as new as the one that it was built with, so this is an old Ubuntu.
          - { name: linux, runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      ARCHIVE: calibra-${{ matrix.name }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v7
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          cargo +stable build --release --locked --target "$TARGET"
      - name: Try the binary
        run: |
          calibra=$PWD/target/$TARGET/release/calibra
          test "$("$calibra" --version)" = "calibra ${GITHUB_REF_NAME#v}"
          "$calibra" check --baseline reports/difficulty.csv
          cd "$(mktemp -d)"
          "$calibra" init
          "$calibra" report
          # The second report replaces the files of the first.
          "$calibra" report
      - name: Pack
        run: |
          mkdir packed
          # The manual takes its examples from these.
          files=(README.md docs calibra.toml levels examples)
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packed/$ARCHIVE.zip" "./target/$TARGET/release/calibra.exe" "${files[@]}"
          else
            tar -czf "packed/$ARCHIVE.tar.gz" "${files[@]}" -C "target/$TARGET/release" calibra
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: calibra-${{ matrix.name }}
          path: packed

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: packed
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packed/* --verify-tag --generate-notes
