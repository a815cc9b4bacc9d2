#!/usr/bin/env bash
# Usage: run [DEVICE]
#
# Tests Batchscope on DEVICE (default: cuda; also cuda:N), even if another job uses that GPU. The logs
# go to gpu-check-results/ in the working directory. JOBS says how many cases run at once.
# It exits with 0 if all passed, 1 if something failed, and 2 if the device cannot be used.
set -uo pipefail

top=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
if [[ ${1-} == -* ]]; then
  sed -n '2,6s/^# \?//p' "${BASH_SOURCE[0]}"
  exit 0
fi
device=${1:-cuda}
cli=$top/bin/batchscope-cli
results=$PWD/gpu-check-results
verdict=0

# Together with the limits of the timings, these make five minutes.
selftest_seconds=60 cases_seconds=110 sanitizer_seconds=90

say() {
  echo "$*" | tee -a "$results/summary.txt"
}

# Takes a step's name, which is also that of its log, and its exit code.
report() {
  case $2 in
    0) say "PASS     $1" ;;
    124) say "FAIL     $1 did not finish in time; see $1.txt" ;;
    *) say "FAIL     $1; see $1.txt" ;;
  esac
  (($2 == 0)) || verdict=1
}

describe_machine() {
  "$cli" --version
  uname -srm
  getconf GNU_LIBC_VERSION
  grep -m1 'model name' /proc/cpuinfo
  echo "$(nproc) cores; CUDA_VISIBLE_DEVICES=${CUDA_VISIBLE_DEVICES-(not set)}"
  timeout 10 nvidia-smi
}

test_kernels() {
  timeout "$selftest_seconds" "$cli" selftest --device "$device" &>"$results/selftest.txt"
  local status=$?
  cat "$results/selftest.txt"
  if ((status == 2 || status == 126 || status == 127)); then
    say "FAIL     $device cannot be used here, so nothing was tested: $(<"$results/selftest.txt")"
    exit 2
  fi
  report selftest "$status"
}

# Each case starts CUDA anew, so several run at once.
test_cases() {
  if [[ ! -d $top/shared/cases ]]; then
    say "NOT RUN  cases: the folder was made without them"
    return
  fi
  find "$top/shared/cases" -name case.json -printf '%h\0' | sort -z |
    BATCHSCOPE_DEVICE=$device timeout "$cases_seconds" xargs -0 -n 10 -P "${JOBS:-8}" \
      "$top/bin/python3" -s -S -B -X utf8 "$top/shared/tools/conformance" --cli "$cli" \
      &>"$results/cases.txt"
  report cases $?
  say "$(awk '/^conformance:/ { passed += $2; failed += $4 }
    END { printf "         %d passed, %d failed", passed, failed }' "$results/cases.txt")"
}

# No kernel of ours has shared memory or barriers, which are what the other tools look at.
test_under_sanitizer() {
  local sanitizer tool tools=(memcheck initcheck) jobs=()
  if [[ $device != cuda* ]]; then
    say "NOT RUN  compute-sanitizer: $device is no GPU"
    return
  fi
  if ! sanitizer=$(PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin command -v compute-sanitizer); then
    say "NOT RUN  compute-sanitizer: it is neither on PATH nor in ${CUDA_HOME:-/usr/local/cuda}/bin"
    return
  fi
  for tool in "${tools[@]}"; do
    timeout "$sanitizer_seconds" "$sanitizer" --tool "$tool" --error-exitcode 1 \
      --target-processes all "$cli" selftest --device "$device" &>"$results/$tool.txt" &
    jobs+=($!)
  done
  for tool in "${!tools[@]}"; do
    wait "${jobs[tool]}"
    report "${tools[tool]}" $?
  done
}

# A check of a tiny batch takes as long as its device takes to start.
time_beside_cpu() {
  local name start
  echo '{"input_ids": [[5, 6, 7]], "labels": [[-100, 6, 7]]}' >"$results/tiny.json"
  for name in "$device" cpu; do
    start=$(date +%s%N)
    timeout 5 "$cli" check "$results/tiny.json" --device "$name" >/dev/null || return
    echo "A whole check of three tokens on $name: $((($(date +%s%N) - start) / 1000000)) ms"
  done
  echo
  timeout 20 "$cli" selftest --device cpu
}

mkdir -p "$results" || exit 2
rm -f "$results"/{summary,machine,selftest,cases,memcheck,initcheck,timings}.txt
describe_machine &>"$results/machine.txt"
test_kernels
test_cases
test_under_sanitizer
time_beside_cpu &>"$results/timings.txt"
report timings $?
[[ $device == cuda* ]] || say "No GPU was tested, since the device was $device."
say "It took $SECONDS s. The logs are in $results."
exit "$verdict"
