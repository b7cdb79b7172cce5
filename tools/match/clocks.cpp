#include <fmt/format.h>

#include <algorithm>

#include "tools/cli/command_line.hpp"
#include "tools/match/settings.hpp"
#include "tools/match/statistics.hpp"

namespace hayago::match {
namespace {

// What a Fischer clock holds at the least, at the start of any move.
double assured_seconds(const TimeControl& fischer) { return std::min(fischer.main_time, fischer.period); }

}  // namespace

// Whole seconds, since GTP has no others.
TimeControl parse_time(const std::string& text) {
  const auto parts = split(text, '+');
  if (parts.size() == 1) return TimeControl::absolute(parse_flag_number("time", text, 1, kMaxSeconds));
  const auto canadian = split(parts[1], '/');
  const auto byo_yomi = split(parts[1], 'x');
  const std::size_t separators = canadian.size() + byo_yomi.size() - 2;
  if (parts.size() > 2 || separators > 1) {
    throw UsageError(fmt::format(
        "--time must be MAIN, MAIN+INCREMENT, MAIN+PERIODSxPERIOD or MAIN+PERIOD/STONES, not '{}'", text));
  }
  const int main_time = parse_flag_number("time MAIN", parts[0], 0, kMaxSeconds);
  if (separators == 0)
    return TimeControl::fischer(main_time, parse_flag_number("time INCREMENT", parts[1], 1, kMaxSeconds));
  if (byo_yomi.size() == 2) {
    return TimeControl::byo_yomi(main_time, parse_flag_number("time PERIOD", byo_yomi[1], 1, kMaxSeconds),
                                 parse_flag_number("time PERIODS", byo_yomi[0], 1, kMaxPoints));
  }
  return TimeControl::canadian(main_time, parse_flag_number("time PERIOD", canadian[0], 1, kMaxSeconds),
                               parse_flag_number("time STONES", canadian[1], 1, kMaxPoints));
}

std::string describe_clock(const TimeControl& time) {
  switch (time.system) {
    case TimeSystem::kAbsolute: return fmt::format("{} s", time.main_time);
    case TimeSystem::kCanadian:
      return fmt::format("{} s and {} s for {}", time.main_time, time.period, count_of(time.count, "stone"));
    case TimeSystem::kByoYomi:
      return fmt::format("{} s and {} of {} s", time.main_time, count_of(time.count, "period"), time.period);
    case TimeSystem::kFischer:
      return fmt::format("{} s and {} s more with each move", time.main_time, time.period);
    case TimeSystem::kNone: break;
  }
  return "no clock";
}

std::vector<ClockCommand> clock_commands(const TimeControl& time) {
  const std::string times = fmt::format("{:.0f} {:.0f}", time.main_time, time.period);
  const std::string all = fmt::format("{} {}", times, time.count);
  switch (time.system) {
    case TimeSystem::kAbsolute:
      return {{"time_settings", all}, {"kgs-time_settings", fmt::format("absolute {:.0f}", time.main_time)}};
    case TimeSystem::kCanadian: return {{"time_settings", all}, {"kgs-time_settings", "canadian " + all}};
    case TimeSystem::kByoYomi:
      return {{"kgs-time_settings", "byoyomi " + all},
              {"kata-time_settings", "byoyomi " + all},
              {"time_settings", times + " 1", true}};
    case TimeSystem::kFischer: {
      const double period = assured_seconds(time);
      return {{"kata-time_settings", "fischer " + times},
              {"time_settings", fmt::format("{:.0f} {:.0f} 1", time.main_time - period, period), true}};
    }
    case TimeSystem::kNone: break;
  }
  return {};
}

std::pair<int, int> time_left_of(const GameClock& clock, bool stands_in) {
  const auto whole = [](double seconds) { return static_cast<int>(std::min<double>(seconds, kMaxSeconds)); };
  if (stands_in && clock.control().system == TimeSystem::kFischer) {
    const int spare = whole(clock.main_time() - assured_seconds(clock.control()));
    return spare > 0 ? std::pair(spare, 0) : std::pair(whole(clock.main_time()), 1);
  }
  // With overtime to come, "0 0" would read as a fallen flag.
  if (clock.main_time() >= 1 || clock.count() == 0) return {whole(clock.main_time()), 0};
  return {whole(clock.period_time()), stands_in ? 1 : clock.count()};
}

}  // namespace hayago::match
