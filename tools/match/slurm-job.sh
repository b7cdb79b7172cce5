#!/bin/bash
# Plays a match as a Slurm job array, a shard for each task:
#   sbatch --array=1-8 --gpus-per-node=1 tools/match/slurm-job.sh DIR [OPTIONS OF hayago match]
# Each shard goes to DIR/shard-I. Submitting the same array again resumes it. Then:
#   hayago match --merge DIR/shard-* --out DIR
#SBATCH --job-name=hayago-match
#SBATCH --array=1-4
#SBATCH --cpus-per-task=8
#SBATCH --time=01:00:00
#SBATCH --requeue
set -euo pipefail

folder=${1:?name the folder for the results}
shift
# To run only some tasks of the array again, set SHARDS to its full size.
shard=$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_MAX}

exec "${HAYAGO:-build/hayago}" match "$@" --shard "$shard" --out "$folder/shard-$SLURM_ARRAY_TASK_ID"
