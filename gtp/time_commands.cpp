// The clock commands of GTP, KGS and KataGo.
#include <algorithm>

#include "gtp/commands.hpp"

namespace hayago::gtp {
namespace {

constexpr std::string_view kTimeSystems = "none absolute byoyomi canadian fischer fischer-capped";

TimeControl read_overtime(Arguments& arguments, TimeControl (*make)(double, double, int)) {
  const double main_time = arguments.seconds();
  const double period = arguments.seconds();
  return make(main_time, period, arguments.count());
}

TimeControl read_fischer(Arguments& arguments, bool capped) {
  const double main_time = arguments.seconds();
  const double increment = arguments.seconds();
  if (!capped) return TimeControl::fischer(main_time, increment);
  const double cap = arguments.number();
  return TimeControl::fischer(main_time, increment, cap, arguments.number());
}

TimeControl read_named_system(Arguments& arguments) {
  const std::string system = arguments.lower_case_word("a time system");
  if (system == "none") return {};
  if (system == "absolute") return TimeControl::absolute(arguments.seconds());
  if (system == "byoyomi") return read_overtime(arguments, TimeControl::byo_yomi);
  if (system == "canadian") return read_overtime(arguments, TimeControl::canadian);
  if (system == "fischer" || system == "fischer-capped") return read_fischer(arguments, system != "fischer");
  throw_syntax_error("one of " + std::string(kTimeSystems), system);
}

std::string time_settings(Session& session, Arguments& arguments) {
  session.player.set_time_control(read_overtime(arguments, TimeControl::canadian));
  return "";
}

std::string named_time_settings(Session& session, Arguments& arguments) {
  const TimeControl control = read_named_system(arguments);
  if (!arguments.empty()) throw_syntax_error("no more arguments", arguments.peek());
  session.player.set_time_control(control);
  return "";
}

std::string list_time_settings(Session&, Arguments&) { return std::string(kTimeSystems); }

std::string time_left(Session& session, Arguments& arguments) {
  const Color color = arguments.color();
  const double seconds = std::max(arguments.number(), 0.0);  // Clients that do not enforce time go below 0.
  session.player.set_time_left(color, seconds, arguments.count());
  return "";
}

}  // namespace

Commands time_commands() {
  return {
      {"time_settings", 3, time_settings},
      {"time_left", 3, time_left},
      {"kgs-time_settings", kAnyNumber, named_time_settings},
      {"kata-time_settings", kAnyNumber, named_time_settings},
      {"kata-list_time_settings", 0, list_time_settings},
  };
}

}  // namespace hayago::gtp
