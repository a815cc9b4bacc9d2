#!/usr/bin/env bash
# Stands in for sbatch --parsable. It logs its arguments, and adds the job to queue.txt.
set -euo pipefail

echo "$*" >>sbatch.log
cluster=""
for argument in "$@"; do
  case $argument in
    # Of several clusters, it takes the last.
    --clusters=*) cluster=";${argument##*[=,]}" ;;
    --partition=absent) exit 1 ;;
  esac
done
echo "$((100 + $(wc -l <sbatch.log)))$cluster" | tee -a queue.txt
