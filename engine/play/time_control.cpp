// Time systems, and one player's clock under them.
#include "engine/play/time_control.hpp"

#include <algorithm>
#include <cmath>

namespace hayago {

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

}  // namespace hayago
