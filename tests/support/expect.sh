# shellcheck shell=bash
# What the tests that are shell scripts assert with.

fail() {
  echo "FAIL: $*" >&2
  exit 1
}

# Takes the exit code, then the command. Its output goes to out.txt.
expect_exit() {
  local status=0
  "${@:2}" >out.txt 2>&1 || status=$?
  ((status == $1)) || fail "${*:2} exited with $status, not $1: $(<out.txt)"
}

expect_words() {
  grep -qF -- "$2" "$1" || fail "$1 lacks \"$2\": $(<"$1")"
}
