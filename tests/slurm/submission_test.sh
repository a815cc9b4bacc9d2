#!/usr/bin/env bash
# Tests what batchscope-audit-slurm asks of Slurm, on stand-ins. Takes the folder of the programs.
set -euo pipefail

programs=$(realpath "$1")
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=tests/support/expect.sh
source "$here/../support/expect.sh"

audit() {
  "$programs/batchscope-audit-slurm" ../batch.json -o all.jsonl -n 8 "$@"
}

expect_submissions() {
  [[ $(wc -l <sbatch.log) == "$1" ]] || fail "there were not $1 submissions: $(<sbatch.log)"
}

names_no_cluster_unless_slurm_does() {
  [[ $(audit 2>/dev/null) == 102 ]] || fail "the id of the merge was not printed"
  expect_words sbatch.log "--array=0-7 "
  expect_words sbatch.log "--dependency=afterany:101 "
  ! grep -e --clusters sbatch.log || fail "a cluster was named"
}

keeps_to_the_cluster_of_the_array() {
  [[ $(audit --sbatch --clusters=east,west 2>err.txt) == 102 ]] || fail "$(<err.txt)"
  expect_words err.txt "Job 102 on west"
  expect_words sbatch.log "--clusters=west --dependency=afterany:101 "
  expect_exit 2 audit
  expect_words out.txt "scancel --clusters=west 101"
}

throttles_the_array() {
  expect_exit 2 audit --max-running 0
  expect_exit 2 audit --max-running=
  expect_exit 0 audit --max-running 3
  expect_words sbatch.log "--array=0-7%3 "
  expect_submissions 2
}

refuses_until_both_jobs_have_left_the_queue() {
  expect_exit 0 audit
  cp all.shards/shard.sh first.sh
  expect_exit 2 audit -- --cp 2
  expect_words out.txt "Job 101 is still queued or running"
  cmp first.sh all.shards/shard.sh || fail "the queued job's script was changed"
  SQUEUE_STATES=RUNNING expect_exit 2 audit --resume

  echo 102 >queue.txt
  expect_exit 2 audit --resume
  expect_words out.txt "Job 102 is still queued or running"
  expect_submissions 2

  mv queue.txt ended.txt
  expect_exit 0 audit --resume
  expect_submissions 4
}

refuses_when_slurm_cannot_tell() {
  expect_exit 0 audit
  touch controller-is-down
  expect_exit 2 audit
  expect_words out.txt "Unable to contact"
  expect_submissions 2
}

lets_one_of_two_at_once_through() {
  audit &>first.txt &
  audit &>second.txt &
  wait
  expect_submissions 2
}

can_be_tried_again_after_a_refusal() {
  expect_exit 2 audit -- --ignore no-such-rule
  [[ ! -e all.shards ]] || fail "a folder was left behind"
  expect_exit 2 audit --sbatch --partition=absent
  expect_exit 0 audit
}

scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin"
for command in sbatch squeue; do
  ln -s "$here/stand_ins/$command.sh" "$scratch/bin/$command"
done
PATH=$scratch/bin:$PATH
echo '{"input_ids": [[5, 6, 7]]}' >"$scratch/batch.json"

for case in names_no_cluster_unless_slurm_does keeps_to_the_cluster_of_the_array \
  throttles_the_array refuses_until_both_jobs_have_left_the_queue refuses_when_slurm_cannot_tell \
  lets_one_of_two_at_once_through can_be_tried_again_after_a_refusal; do
  mkdir "$scratch/$case"
  cd "$scratch/$case"
  "$case"
  echo "PASS: $case"
done
