#include "engine/play/time_control.hpp"

#include <algorithm>
#include <cmath>

namespace hayago {
namespace {

// Each player fills half of the empty points at most, but dead stones and kos free more.
constexpr double kOwnMovesPerEmptyPoint = 0.4;
constexpr double kFewestMovesLeft = 20;
// Without overtime, the lag of this many times the expected moves is set aside first. A clock that is too
// short for that cannot have been meant for such lag, so at most a share of it goes.
constexpr double kLongGameFactor = 2;
constexpr double kLargestShareForLag = 0.6;
// With overtime to fall back on, main time is spent while the game is still open.
constexpr double kShareOfGameInMainTime = 0.6;
constexpr double kUnclearExtension = 2.5;
// Of a period or an increment. The rest covers a delay that is longer than usual.
constexpr double kUsableShare = 0.9;
// The most of a Fischer clock that goes into one move.
constexpr double kLargestShareOfClock = 0.5;
// A move is unclear while the runner-up has this share of the best move's visits, or a better win rate.
constexpr double kCloseRunnerUp = 0.6;
// Before this share of the target, the rate of visits is too uncertain to stop on.
constexpr double kEarliestStop = 0.15;

double expected_moves_left(const Board& board) {
  return std::max(kFewestMovesLeft, kOwnMovesPerEmptyPoint * (board.point_count() - board.stone_count()));
}

double usable(double seconds, double overhead) { return std::max(0.0, kUsableShare * seconds - overhead); }

// What each move gets for nothing, once main time is gone.
double overtime_per_move(const GameClock& clock) {
  const bool shared = clock.control().system == TimeSystem::kCanadian;
  return shared ? clock.period_time() / clock.count() : clock.period_time();
}

TimeBudget plan_sudden_death(double seconds, const Board& board, const MoveDelays& delays) {
  const double moves = expected_moves_left(board);
  // However long the opponent plays on, there is time for as many instant moves as the board has points.
  const double spare =
      usable(seconds, delays.lag + delays.overrun * std::max<double>(board.point_count(), moves));
  const double target =
      (spare - std::min(kLongGameFactor * moves * delays.lag, kLargestShareForLag * spare)) / moves;
  return {target, kUnclearExtension * target, true};
}

TimeBudget plan_fischer(const GameClock& clock, const Board& board, const MoveDelays& delays) {
  const TimeControl& control = clock.control();
  const double overhead = delays.total();
  const double gain = usable(control.period, overhead);
  // An increment that does not cover the delays only makes sudden death slower.
  const double target =
      gain + plan_sudden_death(clock.main_time(), board, gain > 0 ? MoveDelays{} : delays).target;
  const double safe =
      usable(std::min(kLargestShareOfClock * clock.main_time(), control.move_limit), overhead);
  const bool is_full = clock.main_time() >= control.cap;
  return TimeBudget{target, kUnclearExtension * target, !is_full}.capped_at(safe);
}

TimeBudget plan_with_overtime(const GameClock& clock, double moves, double overhead) {
  const double free_time = usable(overtime_per_move(clock), overhead);
  if (clock.main_time() > 0) {
    const double target = free_time + clock.main_time() / (kShareOfGameInMainTime * moves);
    const double safe = usable(clock.main_time() + overtime_per_move(clock), overhead);
    return TimeBudget{target, kUnclearExtension * target, true}.capped_at(safe);
  }
  if (clock.control().system == TimeSystem::kByoYomi || clock.count() == 1)
    return {free_time, free_time, false};
  // An unclear move may borrow up to half of what the period's other moves would get.
  const double limit = free_time * std::min(kUnclearExtension, (clock.count() + 1.0) / 2);
  return {free_time, limit, true};
}

bool is_unclear(const SearchProgress& progress) {
  const auto runner_up = static_cast<double>(progress.runner_up_visits);
  return runner_up > kCloseRunnerUp * static_cast<double>(progress.best_visits) ||
         (runner_up > 0 && progress.runner_up_win_rate > progress.best_win_rate);
}

}  // namespace

TimeControl TimeControl::absolute(double main_time) {
  if (main_time <= 0) return {};
  return {.system = TimeSystem::kAbsolute, .main_time = main_time};
}

TimeControl TimeControl::canadian(double main_time, double period, int stones) {
  if (period <= 0) return absolute(main_time);
  if (stones <= 0) return {};
  return {.system = TimeSystem::kCanadian, .main_time = main_time, .period = period, .count = stones};
}

TimeControl TimeControl::byo_yomi(double main_time, double period, int periods) {
  if (period <= 0 || periods <= 0) return absolute(main_time);
  return {.system = TimeSystem::kByoYomi, .main_time = main_time, .period = period, .count = periods};
}

TimeControl TimeControl::fischer(double main_time, double increment, double cap, double move_limit) {
  if (main_time <= 0 && increment <= 0) return {};
  return {.system = TimeSystem::kFischer,
          .main_time = main_time > 0 ? main_time : increment,
          .period = increment,
          .cap = cap < 0 ? kForever : cap,
          .move_limit = move_limit < 0 ? kForever : move_limit};
}

GameClock::GameClock(const TimeControl& control)
    : agreed_control_(control),
      control_(control),
      main_time_(control.main_time),
      period_time_(control.count > 0 ? control.period : 0),
      count_(control.count) {}

GameClock::Reading GameClock::reading() const {
  if (main_time_ > 0 || count_ == 0) return {main_time_, 0};
  return {period_time_, count_};
}

void GameClock::set(Reading reading) {
  const double seconds = std::max(reading.seconds, 0.0);
  const bool in_overtime = reading.count > 0;
  // A client that reports a clock has one, whatever it said before.
  if (control_.system == TimeSystem::kNone || (in_overtime && control_.count == 0 && control_.period == 0)) {
    control_ = {.system = in_overtime ? TimeSystem::kCanadian : TimeSystem::kAbsolute,
                .period = in_overtime ? seconds : 0,
                .count = std::max(reading.count, 0)};
  }
  const bool has_overtime = control_.count > 0;
  if (in_overtime && has_overtime) {
    main_time_ = 0;
    period_time_ = seconds;
    count_ = reading.count;
  } else {
    main_time_ = seconds;
    period_time_ = has_overtime ? control_.period : 0;
    count_ = control_.count;
  }
}

double GameClock::time_to_flag() const {
  if (control_.system == TimeSystem::kNone) return kForever;
  const double spare_periods = control_.system == TimeSystem::kByoYomi ? (count_ - 1) * control_.period : 0;
  return std::min(main_time_ + period_time_ + spare_periods, control_.move_limit);
}

bool GameClock::spend(double seconds) {
  const bool in_time = seconds <= time_to_flag();
  const double overtime = seconds - main_time_;
  const bool was_in_overtime = main_time_ == 0;
  main_time_ = std::max(-overtime, 0.0);
  if (control_.system == TimeSystem::kFischer)
    main_time_ = std::min(main_time_ + control_.period, control_.cap);
  if (count_ > 0 && (overtime > 0 || was_in_overtime)) spend_overtime(overtime);
  return in_time;
}

void GameClock::spend_overtime(double seconds) {
  period_time_ -= seconds;
  if (control_.system == TimeSystem::kByoYomi) {
    const double periods_lost = std::ceil(-period_time_ / control_.period);
    count_ -= static_cast<int>(std::clamp(periods_lost, 0.0, count_ - 1.0));
    period_time_ = control_.period;
  } else if (--count_ == 0) {
    period_time_ = control_.period;
    count_ = control_.count;
  }
  period_time_ = std::max(period_time_, 0.0);
}

TimeBudget TimeBudget::capped_at(double seconds) const {
  return {std::min(target, seconds), std::min(limit, seconds), can_save};
}

TimeBudget plan_time(const GameClock& clock, const Board& board, const MoveDelays& delays) {
  switch (clock.control().system) {
    case TimeSystem::kAbsolute: return plan_sudden_death(clock.main_time(), board, delays);
    case TimeSystem::kFischer: return plan_fischer(clock, board, delays);
    case TimeSystem::kCanadian:
    case TimeSystem::kByoYomi: return plan_with_overtime(clock, expected_moves_left(board), delays.total());
    case TimeSystem::kNone: break;
  }
  return {};
}

bool should_keep_thinking(const TimeBudget& budget, const SearchProgress& progress, double elapsed,
                          double searched) {
  if (elapsed >= budget.limit) return false;
  if (elapsed >= budget.target) return is_unclear(progress);
  if (!budget.can_save || searched <= kEarliestStop * budget.target) return true;
  const double visits_to_come = static_cast<double>(progress.visits) / searched * (budget.target - elapsed);
  const double lead =
      static_cast<double>(progress.best_visits) - static_cast<double>(progress.runner_up_visits);
  return lead <= visits_to_come || is_unclear(progress);
}

}  // namespace hayago
