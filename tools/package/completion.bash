# Bash completion for hayago. It reads the commands, flags and choices from the program's own help.
# shellcheck shell=bash

_hayago() {
  local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} commands help value
  # Bash splits --flag=value into three words.
  [[ $word != = ]] || word=
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

  commands=$("$program" --help 2>/dev/null | sed -n '/^Commands:$/,/^$/s/^  \([a-z]*\) .*/\1/p')
  if [[ $word != -* ]] && { ((COMP_CWORD == 1)) || [[ $command == help ]]; }; then
    mapfile -t COMPREPLY < <(compgen -W "$commands help" -- "$word")
    return
  fi
  grep -qxF -- "$command" <<<"$commands" || command=gtp
  help=$("$program" "$command" --help-all 2>/dev/null)

  # One space parts a flag from the name of its value, and more from its description.
  value=$(sed -n 's/^  \(--[^ ]*\) \([^ ]\+\).*/\1 \2/p' <<<"$help" | awk -v flag="$previous" '$1 == flag { print $2 }')
  if [[ $value == *'|'* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "${value//|/ }" -- "$word")
  elif [[ -z $value && $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "--help $(grep -oE '^  --[a-z-]+' <<<"$help")" -- "$word")
  else
    COMPREPLY=()  # Bash then offers file names.
  fi
}

complete -o default -F _hayago hayago
