#!/usr/bin/env bash
# Usage: install_test.sh CMAKE BUILD_FOLDER. An installed Hayago plays, names its weights and has its manual.
set -euo pipefail
source_folder=$(cd "$(dirname "$0")/.." && pwd)
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
"$1" --install "$2" --prefix "$prefix"
cd "$prefix"

fail() { echo "FAILED: $*"; exit 1; }

replies=$(printf 'boardsize 5\ngenmove b\n' | bin/hayago --backend cpu --playouts 20)
[[ $replies =~ =\ [A-E][1-5] ]] || fail "no move in: $replies"

models=$source_folder/kernels/models
for line in "weights: format 1, CRC-32$(tail -c 4 "$models/patterns.weights" | od -An -tx4 --endian=little)" \
  "network: format 2, CRC-32 $(grep -aoP '"crc32":"\K\w+' "$models/default.network")"; do
  [[ $(bin/hayago --version) == *"$line"* ]] || fail "--version lacks $line"
done

for file in README.md LICENSE copyright docs/gtp.md; do
  [[ -s share/doc/hayago/$file ]] || fail "$file is not installed"
done

manual=$(gzip -dc share/man/man1/hayago.1.gz | sed 's/\\-/-/g')
for command in gtp bench match selfplay train; do
  [[ $manual == *"Usage: hayago "?(\[)"$command"* ]] || fail "the manual lacks $command"
  flags=$(bin/hayago "$command" --help | grep -oE '^  --[a-z-]+')
  for flag in $flags; do
    grep -qE "^\.B $flag( |\$)" <<<"$manual" || fail "the manual lacks $command $flag"
  done
done
