#!/usr/bin/env bash
# Runs rendercheck with the Action's inputs. One that is empty leaves the choice to the suite.
set -euo pipefail

command=(rendercheck run)

add_flag() {
  if [ -n "$2" ]; then
    command+=("--$1=$2")
  fi
}

add_flag images "${INPUT_IMAGES:-}"
add_flag goldens "${INPUT_GOLDENS:-}"
add_flag variant "${INPUT_VARIANT:-}"
add_flag adapter "${INPUT_ADAPTER:-}"
add_flag shard "${INPUT_SHARD:-}"

# They are split into words, and a `*` in one stays as it is.
set -f
for word in ${INPUT_ARGS:-}; do
  command+=("$word")
done

if [ -n "${INPUT_PATH:-}" ] && [ -z "${INPUT_IMAGES:-}" ]; then
  command+=(-- "$INPUT_PATH")
fi
exec "${command[@]}"
