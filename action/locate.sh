#!/usr/bin/env bash
# Says where the binary is kept and under which cache key, and puts that folder on the PATH.
set -euo pipefail

sha256() {
  if command -v sha256sum > /dev/null; then
    sha256sum
  else
    shasum -a 256
  fi
}

# A branch or a tag can move, so the key is of the source itself. `hashFiles` sees only the workspace.
cd "$GITHUB_ACTION_PATH"
source_digest=$(
  find Cargo.toml Cargo.lock src cases -type f | LC_ALL=C sort | while read -r file; do
    printf '%s\n' "$file"
    cat "$file"
  done | sha256 | cut -c 1-32
)
# A binary runs only on the C library that it was built with, or a later one.
c_library=$(getconf GNU_LIBC_VERSION 2> /dev/null | tr -d ' ' || true)

folder=$RUNNER_TEMP/rendercheck
{
  echo "folder=$folder"
  echo "key=rendercheck-$RUNNER_OS-$RUNNER_ARCH-$c_library-$source_digest"
} >> "$GITHUB_OUTPUT"
echo "$folder/bin" >> "$GITHUB_PATH"
