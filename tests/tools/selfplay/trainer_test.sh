#!/usr/bin/env bash
# Usage: trainer_test.sh HAYAGO SKIP_STATUS. Tiny generations on the CPU, with the Python that HAYAGO_PYTHON names.
set -euo pipefail
if [[ -z ${HAYAGO_PYTHON:-} ]]; then
  echo "skipped: HAYAGO_PYTHON does not name a Python with PyTorch"
  exit "$2"
fi
hayago=$1
root=$(cd "$(dirname "$0")/../../.." && pwd)
fixtures=$root/tests/kernels/network
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
ln -s "$hayago" engine
export OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1

fail() { echo "FAILED: $*"; exit 1; }
plays_with() {
  [[ $(printf 'boardsize 5\ngenmove b\n' | "$hayago" --backend cpu --prior net --visits 4 --network "$1") =~ =\ [A-E][1-5] ]] ||
    fail "no move with $1"
}
generations() {
  "$HAYAGO_PYTHON" "$root/tools/train/generations.py" run --hayago ./engine --start "$fixtures/tiny.network" \
    --blocks 3 --records small.sgf --first-positions 32 --batch 16 --reuse 1 --play-minutes 0.0001 \
    --selfplay "--backend cpu --threads 1 --size 5,4x3 --games 4 --visits 8 --quick-visits 2 --seed $1"
}

# The first network has no value head, so the first run's games are not searched.
head -n 3 "$fixtures/games.sgf" >small.sgf
generations 1
first=$(wc -l <run/log.jsonl)
# As a run with gates left it.
mkdir run/gates
sed -i 's/^{/{"searched": true, "promoted": false, /' run/log.jsonl
generations 2
last=$(wc -l <run/log.jsonl)
((last > first)) || fail "the second run did not go on from the first"
grep -q '"value"' run/games/$((first + 1))/*.jsonl || fail "the second run did not search"
cmp -s run/networks/{"$first","$last"}.network && fail "the second run learnt nothing"
cmp run/best.network "run/networks/$last.network"
plays_with run/best.network

# A rectangle's moves train a network with no value head.
train() { "$HAYAGO_PYTHON" "$root/tools/train/train_network.py" train "$@" --channels 32 --blocks 1 --positions 64 --batch 16; }
echo '(;SZ[5:3];B[bb];W[db];B[ca])' >wide.sgf
"$hayago" train --examples --out wide.examples wide.sgf
train wide.examples policy.network
grep -q '"version":"2"' policy.network || fail "policy.network is not of version 2"
plays_with policy.network

PYTHONPATH=$root/tools/train "$HAYAGO_PYTHON" "$root/tests/tools/selfplay/trainer_test.py"
