// Plays the missing games of a match, many at once.
#pragma once

#include "tools/cli/console.hpp"
#include "tools/match/roster.hpp"
#include "tools/match/standings.hpp"
#include "tools/match/store.hpp"
#include "tools/match/summary.hpp"

namespace hayago::match {

// Returns when no game is left or `stop` is set. Games run on threads of their own, and the caller's thread
// does all the writing, so that no game waits for the disk. A failure sets `stop`, and is then rethrown.
Throughput play_games(Roster& roster, Store& store, Standings& standings, Console& console, StopFlag& stop);

}  // namespace hayago::match
