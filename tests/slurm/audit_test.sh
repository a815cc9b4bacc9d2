#!/usr/bin/env bash
# Tests the installed batchscope-audit-slurm on a real Slurm. Takes a finished build's folder.
set -euo pipefail

build=$(realpath "$1")
test_data=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../data")
# shellcheck source=tests/slurm/cluster.sh
source "$(dirname "${BASH_SOURCE[0]}")/cluster.sh"
# shellcheck source=tests/support/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/expect.sh"

# The first line of a report says how its files were named, which differs.
expect_same_as_single_run() {
  cmp <(tail -n +2 single.jsonl) <(tail -n +2 "$1") || fail "$1 is not what a single run wrote"
}

merges_shards_that_find_faults() {
  expect_exit 1 "$script" "$dumps" -o "100% it's/all.jsonl" -n 3 --wait -- "${flags[@]}"
  expect_words out.txt packing.padding-supervised
  expect_same_as_single_run "100% it's/all.jsonl"
  cmp <(tail -n +2 single.txt) <(tail -n +2 "100% it's/all.shards/summary.txt") ||
    fail "the summaries differ"
}

# Steps 29 and 1 go to different shards, so only the merge can see that they are the same.
finds_a_fault_across_two_shards() {
  installed/bin/batchscope-cli sample shards -o sharded >/dev/null
  expect_exit 1 "$script" sharded -o sharded.jsonl -n 3 --wait -- --fail-on warning
  expect_words out.txt "steps 29 to 40 repeat 1 to 12"
  expect_words out.txt "on rank 3"
  ! grep -q batch-repeated sharded.shards/shard-*.jsonl || fail "one shard alone found the repeat"
  installed/bin/batchscope-cli audit sharded -o unbroken.jsonl --fail-on warning >/dev/null || true
  cmp <(tail -n +2 unbroken.jsonl) <(tail -n +2 sharded.jsonl) || fail "the reports differ"
}

adds_up_the_files_of_a_dataset() {
  local saved=$test_data/datasets/saved/train
  expect_exit 1 "$script" "$saved" -o dataset.jsonl -n 2 --wait -- --fail-on warning
  expect_words out.txt "6 rows"
  expect_words out.txt packing.label-mismatch
}

passes_a_clean_run_of_fewer_files_than_shards() {
  printf '%s\n' "$dumps"/step_3940/rank_[01].safetensors >two.txt
  expect_exit 0 "$script" --files-from two.txt -o clean.jsonl -n 3 --max-running 2 --wait
  expect_words out.txt "2 files"
}

names_a_cancelled_shard_and_resumes() {
  local command=("$script" "$dumps" -o cut.jsonl -n 3) merge array
  merge=$("${command[@]}" --sbatch --hold -- "${flags[@]}" 2>/dev/null)
  array=$(squeue --noheader --name=batchscope-shard --format=%F | sort -u)
  expect_exit 2 "${command[@]}" --resume -- "${flags[@]}"
  expect_words out.txt "Job $array is still queued or running"
  scancel "${array}_1"
  scontrol release "${array}_0,${array}_2,$merge"
  wait_until 120 is_queue_empty || fail "the jobs did not end: $(squeue)"
  expect_words cut.shards/summary.txt "shard 1/3 is missing"
  [[ ! -e cut.jsonl ]] || fail "two shards of three were merged"

  expect_exit 2 "${command[@]}" -- "${flags[@]}"
  expect_words out.txt "Add --resume"
  expect_exit 2 "${command[@]}" --resume -- --cp 2
  expect_words out.txt "other paths, flags or shards"

  # As a time limit leaves a shard, while training goes on.
  truncate --size=5000 cut.shards/shard-2.jsonl
  cp "$dumps/step_3940/rank_0.safetensors" "$dumps/step_1.safetensors"
  expect_exit 1 "${command[@]}" --resume --wait -- "${flags[@]}"
  rm "$dumps/step_1.safetensors"
  expect_same_as_single_run cut.jsonl
}

submits_again_once_slurm_has_forgotten_the_jobs() {
  mkdir old.shards
  echo 99999 >old.shards/shard.job
  expect_exit 0 "$script" "$dumps/step_3940/rank_0.safetensors" -o old.jsonl -n 1 --wait
}

submits_nothing_that_cannot_work() {
  expect_exit 2 "$script" nowhere -o no.jsonl
  expect_words out.txt nowhere
  expect_exit 2 "$script" "$dumps" -o no.jsonl -- --ignore no-such-rule
  expect_words out.txt no-such-rule
  expect_exit 2 "$script" "$dumps" -o no.jsonl -n 0
  expect_exit 2 "$script" "$dumps" -o no.jsonl -- --shard 0/2
  expect_exit 2 "$script" "$dumps" -o no.jsonl --sbatch --partition=absent
  expect_words out.txt "did not take the job array"
  is_queue_empty || fail "a job was submitted: $(squeue)"
}

scratch=$(mktemp --directory)
trap 'stop_cluster; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
cd "$scratch"

cmake --install "$build" --prefix "$scratch/installed" --component cli >/dev/null
script=$scratch/installed/bin/batchscope-audit-slurm
dumps="my dumps"
flags=(--ignore packing.label-leak)
installed/bin/batchscope-cli sample run -o "$dumps" >/dev/null
expect_exit 1 installed/bin/batchscope-cli audit "$dumps" -o single.jsonl "${flags[@]}"
mv out.txt single.txt

start_cluster "$scratch/cluster"
for case in merges_shards_that_find_faults finds_a_fault_across_two_shards \
  adds_up_the_files_of_a_dataset passes_a_clean_run_of_fewer_files_than_shards \
  names_a_cancelled_shard_and_resumes submits_again_once_slurm_has_forgotten_the_jobs \
  submits_nothing_that_cannot_work; do
  "$case"
  echo "PASS: $case"
done
echo "All passed on $(sinfo --version)."
