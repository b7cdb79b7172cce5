#!/usr/bin/env bash
# Usage: install_test.sh CMAKE BUILD_FOLDER. An installed Hayago plays, names its weights and has its manual
# and its completion.
set -euo pipefail
source_folder=$(cd "$(dirname "$0")/.." && pwd)
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
"$1" --install "$2" --prefix "$prefix"
cd "$prefix"

fail() { echo "FAILED: $*"; exit 1; }

replies=$(printf 'boardsize 5\ngenmove b\n' | bin/hayago --backend cpu --playouts 20)
[[ $replies =~ =\ [A-E][1-5] ]] || fail "no move in: $replies"

weights=$source_folder/kernels/playout/weights/patterns.weights
network=$source_folder/kernels/network/default.network
for line in "weights: format 1, CRC-32$(tail -c 4 "$weights" | od -An -tx4 --endian=little)" \
  "network: format 2, CRC-32 $(grep -aoP '"crc32":"\K\w+' "$network")"; do
  [[ $(bin/hayago --version) == *"$line"* ]] || fail "--version lacks $line"
done

for file in README.md LICENSE copyright docs/gtp.md; do
  [[ -s share/doc/hayago/$file ]] || fail "$file is not installed"
done

manual=$(gzip -dc share/man/man1/hayago.1.gz | sed 's/\\-/-/g')
for command in gtp review solve analysis bench match selfplay train; do
  [[ $manual == *"Usage: hayago "?(\[)"$command"* ]] || fail "the manual lacks $command"
  flags=$(bin/hayago "$command" --help-all | grep -oE '^  --[a-z-]+')
  for flag in $flags; do
    grep -qE "^\.B $flag( |\$)" <<<"$manual" || fail "the manual lacks $command $flag"
  done
done

# shellcheck source=tools/package/completion.bash
source share/bash-completion/completions/hayago
# completes EXPECTED WORD...: the last word is the one being typed.
completes() {
  COMP_WORDS=(bin/hayago "${@:2}") COMP_CWORD=$(($# - 1))
  _hayago bin/hayago "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  [[ ${COMPREPLY[*]} == "$1" ]] || fail "'${*:2}' completes to '${COMPREPLY[*]}'"
}
completes match ma
completes match help ma
completes --rave-equivalence --rave
completes --balance-rate train --balance-
completes 'cuda cpu' match --backend c
completes cpu --backend = cp
completes --no-ponder --ponder --no-p
completes '' --config ''
