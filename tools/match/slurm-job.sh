#!/bin/bash
# Plays a match, or self-play, as a Slurm job array with a shard for each task:
#   sbatch --array=1-8 --gpus-per-node=1 tools/match/slurm-job.sh DIR [OPTIONS OF hayago match]
#   sbatch --array=1-8 --gpus-per-node=1 tools/match/slurm-job.sh selfplay DIR [OPTIONS OF hayago selfplay]
# Each shard goes to DIR/shard-I. Submitting a match's array again resumes it. Then:
#   hayago match --merge DIR/shard-* --out DIR
#   hayago selfplay --examples --out FILE DIR
# A task with no working GPU fails, unless the options say --backend cpu.
#SBATCH --job-name=hayago
#SBATCH --array=1-4
#SBATCH --cpus-per-task=8
#SBATCH --time=01:00:00
#SBATCH --requeue
set -euo pipefail

command=match
if [[ ${1:-} == selfplay ]]; then
  command=$1
  shift
fi
folder=${1:?name the folder for the results}
shift
# To run only some tasks of the array again, set SHARDS to its full size.
shard=$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_MAX}

exec "${HAYAGO:-build/hayago}" "$command" --backend cuda "$@" --shard "$shard" --out "$folder/shard-$SLURM_ARRAY_TASK_ID"
