#!/usr/bin/env bash
# Grades a class in shards, which share one output folder and so one seed and one grades.csv.
#
#   sbatch --array=1-8 grade.sbatch heat submissions.zip -o grades
#
# The words after the script's name go to `gpuduel lab grade`. Kernels run on the simulator, so that any node will do
# and all nodes give the same grades.
#SBATCH --job-name=gpuduel-grade
#SBATCH --array=1-4
#SBATCH --cpus-per-task=2
#SBATCH --mem-per-cpu=2G
#SBATCH --time=30
set -euo pipefail

# To run one shard again, name it and the number of shards: SHARDS=8 sbatch --array=3 ...
exec gpuduel lab grade "$@" --on gl,cuda-sim --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}"
