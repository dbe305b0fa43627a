name: Release
on:
  push:
    tags: ["v[0-9]*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        # An older Ubuntu, since a binary needs the C library that it was built with, or a later one.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: cargo build --locked --release
      - run: bash action/install-adapter.sh
      - run: bash .ci/smoke "$PWD/target/release/rendercheck"
      - run: bash .ci/pack target/release/rendercheck "rendercheck-$RUNNER_OS-$RUNNER_ARCH"
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.os }}
          path: rendercheck-*.tar.gz
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: binary-*
          merge-multiple: true
      - run: sha256sum rendercheck-*.tar.gz > SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes rendercheck-*.tar.gz SHA256SUMS
