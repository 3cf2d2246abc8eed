#!/usr/bin/env bash
# Spreads a comparison over several cards of one model. Each shard saves FOLDER/shard-I.json.
#
#   sbatch --array=1-8 --gpus=1 compare.sbatch FOLDER sort --sizes 2^16,2^20,2^24
#   gpuduel report FOLDER/shard-*.json -o all.json -o all.html    # when they have ended
#
# The words after FOLDER go to `gpuduel compare`. Clusters name their cards in different ways, so ask for one on the
# command line.
#SBATCH --job-name=gpuduel-compare
#SBATCH --array=1-4
#SBATCH --cpus-per-task=2
#SBATCH --mem-per-cpu=8G
#SBATCH --time=60
set -euo pipefail

folder=${1:?name the folder for the results}
shift
mkdir -p "$folder"

# To run one shard again, name it and the number of shards: SHARDS=8 sbatch --array=3 ...
exec gpuduel compare "$@" --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
  --save "$folder/shard-$SLURM_ARRAY_TASK_ID.json"
