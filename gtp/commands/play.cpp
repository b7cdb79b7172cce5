// Choosing moves, and judging the end of the game.
#include "engine/go/notation.hpp"
#include "gtp/commands/commands.hpp"

namespace hayago::gtp {
namespace {

template <MoveMode Mode>
std::string genmove(Session& session, Arguments& arguments) {
  return session.generate_move(arguments.color(), Mode);
}

std::string explain_last_move(Session& session, Arguments&) { return session.last_move_explanation; }

std::string score(Session& session, Arguments&) {
  return format_score(session.player.final_score(session.game));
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

std::string game_over(Session& session, Arguments&) {
  session.ponder_position.reset();
  return "";
}

}  // namespace

Commands play_commands() {
  return {
      {"genmove", 1, genmove<MoveMode::kPlay>},
      {"reg_genmove", 1, genmove<MoveMode::kRegression>},
      {"kgs-genmove_cleanup", 1, genmove<MoveMode::kCleanup>},
      {"gomill-explain_last_move", 0, explain_last_move},
      {"final_score", 0, score},
      {"final_status_list", 1, status_list},
      {"kgs-game_over", 0, game_over},
  };
}

}  // namespace hayago::gtp
