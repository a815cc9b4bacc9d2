#!/usr/bin/env bash
# Stands in for squeue. It knows the jobs in queue.txt and ended.txt, and has forgotten all others.
set -euo pipefail

if [[ -e controller-is-down ]]; then
  echo "slurm_load_jobs error: Unable to contact slurm controller (connect failure)" >&2
  exit 1
fi
id="" cluster="" format=""
for argument in "$@"; do
  case $argument in
    --jobs=*) id=${argument#*=} ;;
    --format=*) format=${argument#*=} ;;
    --clusters=*) cluster=";${argument#*=}" && echo "CLUSTER: ${argument#*=}" ;;
  esac
done
if grep -qsx "$id$cluster" queue.txt; then
  [[ ${SQUEUE_STATES-PENDING} != PENDING ]] || echo "${format/\%T/PENDING}"
elif ! grep -qsx "$id$cluster" ended.txt; then
  echo "slurm_load_jobs error: Invalid job id specified" >&2
  exit 1
fi
