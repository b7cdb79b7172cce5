// A game's clocks, and how long to think about one move.
#pragma once

#include <cstdint>
#include <limits>

#include "engine/go/board.hpp"
#include "engine/search/request.hpp"

namespace hayago {

inline constexpr double kForever = std::numeric_limits<double>::infinity();

enum class TimeSystem : std::uint8_t { kNone, kAbsolute, kCanadian, kByoYomi, kFischer };

struct TimeControl {
  TimeSystem system = TimeSystem::kNone;
  double main_time = 0;
  double period = 0;  // Of overtime; under Fischer, the increment.
  int count = 0;      // Stones in a Canadian period, or byo-yomi periods.
  double cap = kForever;
  double move_limit = kForever;

  // Overtime with no time or no count is absolute time, and a clock with no time at all is none.
  static TimeControl absolute(double main_time);
  // As `time_settings`, where a period with no stones means no clock.
  static TimeControl canadian(double main_time, double period, int stones);
  static TimeControl byo_yomi(double main_time, double period, int periods);
  // A negative limit is none.
  static TimeControl fischer(double main_time, double increment, double cap = -1, double move_limit = -1);

  friend bool operator==(const TimeControl&, const TimeControl&) = default;
};

class GameClock {
 public:
  explicit GameClock(const TimeControl& control = {});

  // Back to the start of the game, under the control that it was made with.
  void restart() { *this = GameClock(agreed_control_); }

  const TimeControl& control() const { return control_; }
  double main_time() const { return main_time_; }
  double period_time() const { return period_time_; }
  int count() const { return count_; }  // Stones left in this period, or periods left.

  // The arguments of `time_left`: the count is 0 in main time.
  struct Reading {
    double seconds = 0;
    int count = 0;
  };
  Reading reading() const;
  void set(Reading reading);

  // The longest that the next move can take without losing.
  double time_to_flag() const;
  // Charges one move. False if it lost on time; the clock stays usable.
  bool spend(double seconds);

 private:
  void spend_overtime(double seconds);

  TimeControl agreed_control_;
  TimeControl control_;  // Differs if `set` revealed a clock that nobody announced.
  double main_time_;
  double period_time_;
  int count_;
};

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
