// GoGui's analyze commands.
#include "gtp/commands.hpp"
#include "gtp/graphics.hpp"

namespace hayago::gtp {
namespace {

constexpr int kOwnershipDecimals = 3;
constexpr int kPriorDecimals = 6;

// Only GoGui's window sends these two, and only it can use live graphics.
std::string gogui_version(Session& session, Arguments&) {
  session.client_is_gogui = true;
  return "";
}

std::string analyze_commands(Session& session, Arguments&) {
  session.client_is_gogui = true;
  return "dboard/Ownership/hayago-ownership\n"
         "gfx/Best Moves/hayago-best_moves\n"
         "var/Variation/hayago-variation\n"
         "dboard/Prior/hayago-prior\n"
         "param/Parameters/hayago-param\n"
         "string/Explain Last Move/gomill-explain_last_move\n"
         "string/Final Score/final_score\n"
         "plist/Dead Stones/final_status_list dead\n"
         "plist/Stones in Seki/final_status_list seki\n"
         "string/Describe Engine/gomill-describe_engine";
}

// That it is listed tells GoGui that "# interrupt" works.
std::string interrupt(Session&, Arguments&) { return ""; }

Color read_mover(const Session& session, Arguments& arguments) {
  return arguments.empty() ? session.game.to_move() : arguments.color();
}

SearchReport evaluate(Session& session, Color color, bool with_ownership = false) {
  SearchControl control = session.watched_search(color);
  control.ownership = control.ownership || with_ownership;
  return session.player.evaluate(session.game, color, control);
}

std::string ownership(Session& session, Arguments& arguments) {
  const Color color = read_mover(session, arguments);
  const SearchReport report = evaluate(session, color, /*with_ownership=*/true);
  if (report.ownership.empty()) throw Failure("the search was stopped too early");
  return format_number_board(black_ownership(report, color), session.game.size(), kOwnershipDecimals);
}

std::string best_moves(Session& session, Arguments& arguments) {
  const Color color = read_mover(session, arguments);
  return draw(LiveGraphics::kBestMoves, evaluate(session, color), color, session.game.size());
}

std::string variation(Session& session, Arguments& arguments) {
  const SearchReport report = evaluate(session, read_mover(session, arguments));
  return report.candidates.empty() ? "" : format_moves(report.candidates.front().variation);
}

std::string prior(Session& session, Arguments& arguments) {
  const std::vector<float> priors = session.player.priors(session.game, read_mover(session, arguments));
  return format_number_board(priors, session.game.size(), kPriorDecimals);
}

}  // namespace

Commands gogui_commands() {
  return {
      {"gogui-version", 1, gogui_version},  {"gogui-analyze_commands", 0, analyze_commands},
      {"gogui-interrupt", 0, interrupt},    {"hayago-ownership", 1, ownership},
      {"hayago-best_moves", 1, best_moves}, {"hayago-variation", 1, variation},
      {"hayago-prior", 1, prior},
  };
}

}  // namespace hayago::gtp
