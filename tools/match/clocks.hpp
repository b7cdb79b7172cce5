// A match's clock: as a flag, in words, and as told to an external engine.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "engine/play/time_control.hpp"

namespace hayago::match {

inline constexpr int kMaxSeconds = 1'000'000;

// The value of --time. Throws UsageError.
TimeControl parse_time(const std::string& text);
std::string describe_clock(const TimeControl& time);  // "600 s and 5 periods of 30 s", "no clock".

// One way of telling an engine of the clock.
struct ClockCommand {
  std::string name;
  std::string arguments;
  // Plain GTP has neither byo-yomi nor Fischer's clock. A Canadian period for one stone then stands in, which
  // never promises more time than there is.
  bool stands_in = false;
};

// The best first. None without a clock.
std::vector<ClockCommand> clock_commands(const TimeControl& time);
// The seconds and the count of `time_left`.
std::pair<int, int> time_left_of(const GameClock& clock, bool stands_in);

}  // namespace hayago::match
