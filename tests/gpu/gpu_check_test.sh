#!/usr/bin/env bash
# Tests the verdicts of the script that tools/gpu-check packs, with stand-ins for all that it starts.
# Takes that script.
set -euo pipefail

# shellcheck source=tests/support/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/expect.sh"

# Takes a name, and the lines of a script.
stand_in() {
  printf '%s\n' '#!/bin/sh' "${@:2}" >"folder/bin/$1"
  chmod +x "folder/bin/$1"
}

# shellcheck disable=SC2016  # the stand-ins expand these
make_sound_machine() {
  mkdir -p folder/bin folder/shared/cases/packing/one
  touch folder/shared/cases/packing/one/case.json
  stand_in nvidia-smi 'echo H100'
  stand_in batchscope-cli 'echo "ran $*"'
  stand_in python3 'echo "on $BATCHSCOPE_DEVICE"' 'echo "conformance: 1 passed, 0 failed"'
  stand_in compute-sanitizer 'echo "sanitized $*"'
}

passes_on_the_named_gpu() {
  expect_exit 0 folder/run cuda:1
  expect_words gpu-check-results/selftest.txt "ran selftest --device cuda:1"
  expect_words gpu-check-results/cases.txt "on cuda:1"
  expect_words gpu-check-results/memcheck.txt "selftest --device cuda:1"
  expect_words gpu-check-results/timings.txt "ran selftest --device cpu"
  expect_words gpu-check-results/summary.txt "1 passed, 0 failed"
}

stops_without_a_gpu() {
  stand_in batchscope-cli 'echo "no GPU is visible" >&2' 'exit 2'
  expect_exit 2 folder/run
  expect_words gpu-check-results/summary.txt "nothing was tested: no GPU is visible"
  ! grep PASS out.txt || fail "something passed"
}

fails_for_a_case() {
  stand_in python3 'echo "conformance: 0 passed, 1 failed"' 'exit 1'
  expect_exit 1 folder/run
  expect_words out.txt "FAIL     cases"
}

fails_for_the_sanitizer() {
  # shellcheck disable=SC2016  # the stand-in expands it
  stand_in compute-sanitizer '[ "$2" != initcheck ]'
  expect_exit 1 folder/run
  expect_words out.txt "PASS     memcheck"
  expect_words out.txt "FAIL     initcheck"
}

says_what_it_left_out() {
  rm -r folder/shared
  expect_exit 0 folder/run strict
  expect_words out.txt "NOT RUN  cases"
  expect_words out.txt "NOT RUN  compute-sanitizer"
  expect_words out.txt "No GPU was tested"
}

script=$(realpath "$1")
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
PATH=$scratch/folder/bin:$PATH

for case in passes_on_the_named_gpu stops_without_a_gpu fails_for_a_case fails_for_the_sanitizer \
  says_what_it_left_out; do
  make_sound_machine
  cp "$script" folder/run
  "$case"
  echo "PASS: $case"
done
