// GoGui's analyze commands, and its drawings.
#include <fmt/format.h>

#include "engine/go/notation.hpp"
#include "gtp/analysis.hpp"
#include "gtp/server.hpp"

namespace hayago::gtp {
namespace {

constexpr std::size_t kLabelledMoves = 8;
constexpr std::string_view kBestColor = "#40c0ff";
constexpr std::string_view kOtherColor = "#90d890";

// Win rates in percent, on coloured points.
std::string draw_best_moves(const SearchReport& report) {
  std::string lines;
  std::string_view color = kBestColor;
  for (const Candidate& candidate : reliable_candidates(report, {.max = kLabelledMoves})) {
    if (!candidate.move.is_pass()) {
      lines += fmt::format("COLOR {0} {1}\nLABEL {1} {2:.0f}\n", color, format_move(candidate.move),
                           100 * report.calibrated(candidate.win_rate));
    }
    color = kOtherColor;
  }
  return lines;
}

std::string draw_variation(const SearchReport& report, Color color) {
  if (report.candidates.empty()) return "";
  std::string line = "VAR";
  for (const Move move : report.candidates.front().variation) {
    line += fmt::format(" {} {}", color_letter(color), format_move(move));
    color = opponent(color);
  }
  return line + "\n";
}

std::string draw_ownership(const SearchReport& report, Color color, BoardSize size) {
  std::string line = "INFLUENCE";
  int index = 0;
  for (const float share : black_ownership(report, color)) {
    line += fmt::format(" {} {:.2f}", format_point(Point::from_index(index++, size)), share);
  }
  return line + "\n";
}

constexpr int kOwnershipDecimals = 3;
constexpr int kPriorDecimals = 6;

// Only GoGui's window sends these two, and only it can use live graphics.
void gogui_version(Session& session, Arguments&) { session.client_is_gogui = true; }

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
void interrupt(Session&, Arguments&) {}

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

std::string summarize(const SearchReport& report) {
  return fmt::format("win rate {:.1f}%, lead {:+.1f}", 100 * report.calibrated(report.win_rate),
                     report.score_lead);
}

std::vector<float> black_ownership(const SearchReport& report, Color color) {
  std::vector<float> shares = report.ownership;
  if (color == Color::kWhite) {
    for (float& share : shares) share = 0 - share;  // Unlike -share, never a negative zero.
  }
  return shares;
}

std::string format_number_board(std::span<const float> values, BoardSize size, int decimals,
                                bool marks_illegal) {
  std::string text;
  for (int count = 0; const float value : from_top_left(values, size)) {
    text += marks_illegal && value < 0 ? "NAN" : fmt::format("{:.{}f}", value, decimals);
    text += ++count % size.width == 0 ? '\n' : ' ';
  }
  return text;
}

std::string draw(LiveGraphics view, const SearchReport& report, Color color, BoardSize size) {
  std::string lines;
  switch (view) {
    case LiveGraphics::kOff: break;
    case LiveGraphics::kBestMoves: lines = draw_best_moves(report); break;
    case LiveGraphics::kVariation: lines = draw_variation(report, color); break;
    case LiveGraphics::kOwnership: lines = draw_ownership(report, color, size); break;
  }
  return fmt::format("{}TEXT {}: {}", lines, color_name(color), summarize(report));
}

Commands gogui_commands() {
  return {
      {"gogui-version", 1, gogui_version},  {"gogui-analyze_commands", 0, analyze_commands},
      {"gogui-interrupt", 0, interrupt},    {"hayago-ownership", 1, ownership},
      {"hayago-best_moves", 1, best_moves}, {"hayago-variation", 1, variation},
      {"hayago-prior", 1, prior},
  };
}

}  // namespace hayago::gtp
