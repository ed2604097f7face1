name: Release
on:
  push:
    tags: ['v[0-9]*']
permissions:
  contents: read

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older Debian makes a program that needs no very new C library.
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04, container: 'rust:1.95.0-bookworm' }
          # Built with MinGW, the Windows program needs no Visual C++ runtime.
          - { target: x86_64-pc-windows-gnu, os: ubuntu-24.04, container: 'rust:1.95.0-bookworm' }
          - { target: aarch64-apple-darwin, os: macos-latest, container: '' }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
      TRIPLE: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - name: Check that the tag is the version in Cargo.toml
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update --target "$TRIPLE"
      - run: make dist FOR="$TRIPLE"
      - name: Check that the program starts
        if: ${{ !contains(matrix.target, 'windows') }}
        run: tar -xzf target/dist/*.tar.gz && "./judder-${GITHUB_REF_NAME#v}-$TRIPLE/judder" --version
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/dist/judder-*
          if-no-files-found: error

  release:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./judder-* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
