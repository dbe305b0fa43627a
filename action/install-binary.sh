#!/usr/bin/env bash
# Puts rendercheck in $FOLDER/bin: the released binary of the tag $REF if there is one, else a build of this source.
set -euo pipefail

download() {
  local archive=rendercheck-$RUNNER_OS-$RUNNER_ARCH.tar.gz
  local url=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF/$archive
  [[ $REF == v[0-9]* ]] || return 1
  curl --fail --silent --location --retry 3 "$url" | (cd "$FOLDER/bin" && tar -xz --strip-components 1) || return 1
  # A runner may be older than the one that built it.
  "$FOLDER/bin/rendercheck" --version
}

build() {
  # The caller's toolchain file, flags and target are for their own code.
  unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_TARGET
  if command -v rustup > /dev/null; then
    export RUSTUP_TOOLCHAIN=stable
    rustup toolchain install stable --profile minimal --no-self-update
  fi
  cd "$GITHUB_ACTION_PATH"
  cargo install --locked --force --path . --root "$FOLDER"
}

mkdir -p "$FOLDER/bin"
if ! download; then
  echo "There is no released binary for this runner, so rendercheck is built once, and cached."
  build
fi
