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

# Examples of both versions, and of a rectangle, train a network with no value head.
train() { "$HAYAGO_PYTHON" "$root/tools/train/train_network.py" train "$@" --channels 32 --blocks 1 --positions 64 --batch 16; }
train "$root/tests/tools/selfplay/format-1.examples" policy.network
echo '(;SZ[5:3];B[bb];W[db];B[ca])' >wide.sgf
"$hayago" train --examples --out wide.examples wide.sgf
train wide.examples policy.network
grep -q '"version":"2"' policy.network || fail "policy.network is not of version 2"
plays_with policy.network

# Neither script replaces a file that is not its own.
"$HAYAGO_PYTHON" - <<EOF
import argparse, pathlib, sys
sys.path.insert(0, "$root/tools/train")
import command, generations, train_network
mine = pathlib.Path("wide.sgf")
options = argparse.Namespace(out=mine, folder=pathlib.Path(), minutes=1, seed=0)
for work, cause in (train_network.train, "is not a network"), (generations.improve, "other files"):
    try:
        work(options, None)
    except ValueError as error:
        assert cause in str(error), error
    else:
        sys.exit(f"FAILED: no refusal with '{cause}'")
with command.replacing(mine) as first, command.replacing(mine) as second:
    first.write(b"one")
    second.write(b"another")
assert mine.read_bytes() == b"one"
EOF
