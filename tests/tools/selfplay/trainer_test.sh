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
    --blocks 3 --records small.sgf --first-positions 64 --batch 16 --reuse 0.5 --cooling 1 --generations "$1" \
    --selfplay '--backend cpu --size 5 --games 6 --visits 8' --gate '--backend cpu --size 5 --prior net --games 2 --visits 2'
}

head -n 3 "$fixtures/games.sgf" >small.sgf
generations 1
generations 2
[[ $(wc -l <run/log.jsonl) == 3 ]] || fail "the second run did not go on from the first"
grep -q '"generation": 2, "searched": true.*"against": 1.*"games": 2' run/log.jsonl || fail "generation 2 had no gate"
cmp -s run/networks/{1,2}.network && fail "generation 2 learnt nothing"
best=$(grep '"promoted": true' run/log.jsonl | tail -n 1 | grep -oE '[0-9]+' | head -n 1)
cmp run/best.network "run/networks/$best.network"
plays_with run/best.network

# Examples of version 1 still train a network of version 1.
"$hayago" train --examples --out old.examples small.sgf
"$HAYAGO_PYTHON" "$root/tools/train/train_network.py" train old.examples old.network --channels 32 --blocks 1 --positions 64 --batch 16
[[ $(head -c 8 old.network) == HAYAGONN ]] || fail "old.network is not of version 1"
plays_with old.network
