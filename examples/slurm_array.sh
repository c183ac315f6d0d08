#!/usr/bin/env bash
# One shard of a deck on each GPU of a job array, and then the merge:
#   id=$(sbatch --parsable slurm_array.sh deck.toml)
#   sbatch --dependency=afterok:$id --wrap 'spur merge deck.*of8.h5 -o deck.h5'
# A task that reaches its time limit saves its progress. Submit the array again: finished shards
# end at once, and the others go on.
#SBATCH --array=0-7
#SBATCH --gpus=1
#SBATCH --cpus-per-task=4
#SBATCH --time=1:00:00
set -euo pipefail

# The count is written out, since SLURM_ARRAY_TASK_COUNT changes when only some tasks are submitted.
exec spur run "$1" --shard "$SLURM_ARRAY_TASK_ID/8" --resume
