// Choosing moves, and judging the end of the game.
#include <cmath>

#include "engine/go/notation.hpp"
#include "gtp/commands.hpp"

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

std::string stop_pondering(Session& session, Arguments&) {
  session.ponder_position.reset();
  return "";
}

std::string clear_cache(Session& session, Arguments& arguments) {
  session.player.forget_tree();
  return stop_pondering(session, arguments);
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
  };
}

}  // namespace hayago::gtp
