// How long to think about one move.
#pragma once

#include "engine/go/board.hpp"
#include "engine/play/time_control.hpp"
#include "engine/search/request.hpp"

namespace hayago {

// Seconds from the request to the end of the search. With none, the search stops at its first result.
struct TimeBudget {
  double target = kForever;  // For an ordinary move.
  double limit = kForever;   // For an unclear one.
  bool can_save = false;     // Whether stopping early leaves more time for later moves.

  TimeBudget capped_at(double seconds) const;
};

// What each move costs beyond its budget.
struct MoveDelays {
  double lag = 0;      // Between the engine and the clock.
  double overrun = 0;  // In the engine: the last batch of playouts, and the decision.

  double total() const { return lag + overrun; }
};

TimeBudget plan_time(const GameClock& clock, const Board& board, const MoveDelays& delays);

// `elapsed` counts from the request, and `searched` from the start of the search.
bool should_keep_thinking(const TimeBudget& budget, const SearchProgress& progress, double elapsed,
                          double searched);

}  // namespace hayago
