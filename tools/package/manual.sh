#!/bin/sh
# Usage: manual.sh TEMPLATE HAYAGO PAGE. Fills in the manual page from Hayago's help, as PAGE and PAGE.gz.
set -eu
template=$1 hayago=$2 page=$3
export XDG_CONFIG_HOME=/nonexistent # Keeps the builder's own config file out.

# describe COMMAND: its help as roff. The engine options are shared, so they are listed under gtp alone.
describe() {
  help=$("$hayago" "$1" --help-all)
  printf '.SH "HAYAGO %s"\n' "$(echo "$1" | tr '[:lower:]' '[:upper:]')"
  printf '%s\n' "$help" | sed -e 's/\\/\\e/g' -e 's/-h \[ --help \]/--help/' | awk -v command="$1" '
    function put(prefix, text) { gsub(/-/, "\\-", text); print prefix text }
    function end_option() {
      if (flag == "") return
      if (flag ~ /^--(threads|memory) /) sub(/\(default: [0-9]+\)/, "(the default suits the machine)", meaning)
      put(".TP\n.B ", flag)
      put("\\&", meaning)
      flag = ""
    }
    { sub(/ +$/, "") }
    /^Options:$/ { in_options = 1; next }
    /^More engine options:$/ { next }
    /^Engine options:$/ {
      end_option()
      if (command != "gtp") { print ".PP\nIt also takes the engine options."; exit }
      print ".SS Engine options"
      next
    }
    !in_options && /^$/ { print ".PP"; next }
    !in_options { put(/^ / || previous ~ /^Usage:/ ? ".br\n\\&" : "\\&", $0); previous = $0; next }
    /^  --/ {
      end_option()
      flag = $1
      meaning = substr($0, length("  " flag) + 1)
      if (meaning ~ /^ [^ ]/) { flag = flag " " $2; meaning = substr($0, length("  " flag) + 1) }
      sub(/^ +/, "", meaning)
      next
    }
    NF > 0 { sub(/^ +/, ""); meaning = meaning (meaning == "" ? "" : " ") $0 }
    END { end_option() }'
}

version=$("$hayago" --version | sed -n 1p)
commands=$("$hayago" --help | sed -n '/^Commands:$/,/^$/s/^  \([a-z-]*\) .*/\1/p')
{
  sed -e "s/@VERSION@/$version/" -e '/^@HELP@$/,$d' "$template"
  for command in $commands; do describe "$command"; done
  sed '1,/^@HELP@$/d' "$template"
} >"$page"
gzip -9 --no-name --keep --force "$page"
