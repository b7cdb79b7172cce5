// GoGui's drawing language.
#include "gtp/graphics.hpp"

#include <fmt/format.h>

#include "engine/go/notation.hpp"
#include "gtp/analysis.hpp"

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

std::string format_number_board(std::span<const float> values, BoardSize size, int decimals) {
  std::string text;
  for (int row = size.height - 1; row >= 0; --row) {
    for (int column = 0; column < size.width; ++column) {
      text += fmt::format("{:.{}f}", values[Point{row, column}.index(size)], decimals);
      text += column + 1 < size.width ? ' ' : '\n';
    }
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

}  // namespace hayago::gtp
