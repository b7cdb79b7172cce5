// Choosing moves, the clock, and judging the end of the game.
#include <algorithm>
#include <cmath>

#include "engine/go/notation.hpp"
#include "gtp/server.hpp"

namespace hayago::gtp {
namespace {

template <MoveMode Mode>
std::string genmove(Session& session, Arguments& arguments) {
  return session.generate_move(arguments.color(), Mode);
}

std::string search_until_input(Session& session, Arguments& arguments) {
  return session.generate_move(arguments.color(), MoveMode::kRegression,
                               {.should_stop = [&] { return session.is_client_waiting(); }});
}

std::string explain_last_move(Session& session, Arguments&) { return session.last_move_explanation; }

std::string score(Session& session, Arguments&) {
  return format_score(session.player.final_score(session.game));
}

std::string estimate_score(Session& session, Arguments&) {
  const Color color = session.game.to_move();
  const double lead = session.player.evaluate(session.game, color, session.watched_search(color)).score_lead;
  return format_score(std::round(color == Color::kBlack ? 10 * lead : -10 * lead) / 10);
}

StoneStatus read_status(Arguments& arguments) {
  constexpr std::string_view kExpected = "alive, dead or seki";
  const std::string word = arguments.lower_case_word(kExpected);
  if (word == "alive") return StoneStatus::kAlive;
  if (word == "dead") return StoneStatus::kDead;
  if (word == "seki") return StoneStatus::kSeki;
  throw_syntax_error(kExpected, word);
}

std::string status_list(Session& session, Arguments& arguments) {
  const StoneStatus wanted = read_status(arguments);
  const FinalStatus status = session.player.final_status(session.game);
  std::string text;
  for (const auto& chain : chains_with_status(session.game.board(), status, wanted)) {
    text += format_points(chain) + "\n";
  }
  return text;
}

void stop_pondering(Session& session, Arguments&) { session.ponder_position.reset(); }

void clear_cache(Session& session, Arguments& arguments) {
  session.player.forget_tree();
  stop_pondering(session, arguments);
}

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

void time_settings(Session& session, Arguments& arguments) {
  session.player.set_time_control(read_overtime(arguments, TimeControl::canadian));
}

void named_time_settings(Session& session, Arguments& arguments) {
  const TimeControl control = read_named_system(arguments);
  if (!arguments.empty()) throw_syntax_error("no more arguments", arguments.peek());
  session.player.set_time_control(control);
}

std::string list_time_settings(Session&, Arguments&) { return std::string(kTimeSystems); }

void time_left(Session& session, Arguments& arguments) {
  const Color color = arguments.color();
  const double seconds = std::max(arguments.number(), 0.0);  // Clients that do not enforce time go below 0.
  session.player.set_time_left(color, seconds, arguments.count());
}

}  // namespace

Commands play_commands() {
  return {
      {"genmove", 1, genmove<MoveMode::kPlay>},
      {"reg_genmove", 1, genmove<MoveMode::kRegression>},
      {"kata-search", 1, genmove<MoveMode::kRegression>},
      {"kata-search_cancellable", 1, search_until_input},
      {"kgs-genmove_cleanup", 1, genmove<MoveMode::kCleanup>},
      {"gomill-explain_last_move", 0, explain_last_move},
      {"final_score", 0, score},
      {"estimate_score", 0, estimate_score},
      {"final_status_list", 1, status_list},
      {"kgs-game_over", 0, stop_pondering},
      {"stop", 0, stop_pondering},
      {"clear_cache", 0, clear_cache},
      {"time_settings", 3, time_settings},
      {"time_left", 3, time_left},
      {"kgs-time_settings", kAnyNumber, named_time_settings},
      {"kata-time_settings", kAnyNumber, named_time_settings},
      {"kata-list_time_settings", 0, list_time_settings},
  };
}

}  // namespace hayago::gtp
