#!/bin/sh
# Usage: task.sh RESULTS NODES COUNT FOLDER BENCHLINE COMMAND [ARGUMENT...]
# One task of a job array. A file gets its name in RESULTS only once it is whole.
results=$1 nodes=$2 count=$3 folder=$4 benchline=$5 command=$6
shift 6
shard=$results/shard-$SLURM_ARRAY_TASK_ID
draft=$results/.draft-$SLURM_JOB_ID
echo "Job ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID on $SLURMD_NODENAME"
cd "$folder" || exit

# Outlives the signal at the time limit, on which Benchline writes what it has finished.
trap : TERM
# A node has its own store, so that no lock crosses the network and no build reaches unlike hardware.
BENCHLINE_STORE=$nodes/$SLURMD_NODENAME "$benchline" "$command" --shard "$SLURM_ARRAY_TASK_ID/$count" \
  --no-record --save "$draft" --output /dev/null "$@"
status=$?
case $status in
  0 | 1) mv "$draft" "$shard.json" && exit ;;
  2 | 70) touch "$shard.refused" ;;
esac
if [ -s "$draft" ]; then mv "$draft" "$shard.unfinished.json"; fi
exit $((status == 0 ? 1 : status))
