#!/bin/sh
# Usage: scripted_engine.sh LOG ACTION...
# A GTP engine that takes one action for each genmove of a game, and passes when they run out. An action is a
# reply, such as C3 or resign, or one of the misdeeds below. LOG gets its process id and every command.
# HANDICAP names the handicap commands that it lists, and PLACED is its reply to fixed_handicap.
# EXTRA names more commands to list. Of those that analyse, only lz-genmove_analyze works.
set -f
log=$1
shift
actions=$*
echo "started $$" >>"$log"

# shellcheck disable=SC2086 # Splitting the actions into words is the point.
while read -r command arguments; do
  echo "$command $arguments" >>"$log"
  reply='='
  case $command in
    quit) exit ;;
    list_commands) reply=$(printf '%s\n' '= time_settings' time_left final_score version ${HANDICAP-set_free_handicap} $EXTRA) ;;
    fixed_handicap) reply="= $PLACED" ;;
    version) reply="= ${SCRIPTED_VERSION:-1}" ;;
    final_score) reply='= B+100' ;;
    clear_board) set -- $actions ;;
    play) [ "$1" != refuse-play ] || reply='? illegal move' ;;
    kata-genmove_analyze) reply='? not today' ;;
    lz-genmove_analyze)
      echo =
      yes 'info move pass winrate 1 pv pass' | head -n 40000 # More than a reply may hold.
      reply=$(printf 'info move pass winrate 7000 pv pass\nplay pass') ;;
    genmove)
      case ${1:-pass} in
        crash) echo 'out of cheese' >&2; exit 3 ;;
        hang) trap '' HUP INT TERM; sleep 600 & echo "started $!" >>"$log"; echo hanging >>"$log"; wait ;;
        flood) yes ;;
        refuse) reply='? no' ;;
        markup) reply=$(printf '= <script>"]\\\377') ;;
        pass-and-exit) printf '= pass\n\n'; exit ;;
        *) reply="= ${1:-pass}" ;;
      esac
      [ $# -eq 0 ] || shift ;;
  esac
  printf '%s\n\n' "$reply"
done
