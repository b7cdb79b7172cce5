#include "tools/match/drawings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/match/text.hpp"
#include "tools/viewer/page.hpp"

namespace hayago::match {
namespace {

constexpr int kCurveWidth = 200;
constexpr int kCurveHeight = 100;
constexpr double kMostTicks = 7;
constexpr double kLeastEloShown = 25;  // On each side of the anchor.

// Ticks at round numbers, and positions as percentages of the chart's width.
struct Axis {
  Axis(double least, double most) {
    const double rough_step = (most - least) / kMostTicks;
    const double decade = std::pow(10.0, std::floor(std::log10(rough_step)));
    for (const int multiple : {10, 5, 2}) {
      if (multiple * decade >= rough_step) step = multiple * decade;
    }
    first_tick = static_cast<int>(std::floor(least / step));
    last_tick = static_cast<int>(std::ceil(most / step));
  }

  double percent(double elo) const { return 100 * (elo / step - first_tick) / (last_tick - first_tick); }

  double step = 1;
  int first_tick = 0;
  int last_tick = 0;
};

// A stone is a line of no length with round ends: a few bytes, where a report may hold a million.
std::string stones_path(const std::vector<std::string>& rows, char letter) {
  std::string path;
  for (std::size_t y = 0; y < rows.size(); ++y) {
    for (std::size_t x = 0; x < rows[y].size(); ++x) {
      if (rows[y][x] == letter) path += fmt::format("M{} {}h0", x, y);
    }
  }
  return path;
}

std::string curve(const GameRecord& game, std::size_t first_move, std::size_t stride,
                  std::string_view style) {
  std::string points;
  const auto moves = static_cast<double>(game.win_rates.size());
  for (std::size_t move = first_move; move < game.win_rates.size(); move += stride) {
    if (const auto& rate = game.win_rates[move]) {
      points += fmt::format("{:.1f},{:.0f} ", kCurveWidth * static_cast<double>(move + 1) / moves,
                            kCurveHeight * (1 - *rate));
    }
  }
  return points.empty() ? "" : fmt::format(R"(<polyline class="{}" points="{}"/>)", style, points);
}

}  // namespace

std::string draw_ratings(const Standings& standings, const std::vector<Rating>& ratings) {
  double least = -kLeastEloShown;
  double most = kLeastEloShown;
  for (const Rating& rating : ratings) {
    least = std::min(least, rating.elo.value_or(Estimate{}).low);
    most = std::max(most, rating.elo.value_or(Estimate{}).high);
  }
  const Axis axis(least, most);
  std::string grid;
  std::string labels;
  for (int tick = axis.first_tick; tick <= axis.last_tick; ++tick) {
    const double x = axis.percent(tick * axis.step);
    grid += fmt::format(R"(<line class="{0}" x1="{1:.2f}%" x2="{1:.2f}%" y2="100%"/>)",
                        tick == 0 ? "zero" : "grid", x);
    labels += fmt::format(R"(<text x="{:.2f}%" y="16">{}</text>)", x, format_elo(tick * axis.step));
  }
  std::string html = R"(<table class="chart">)";
  for (const auto& [player, elo] : ratings) {
    html += fmt::format("<tr><th>{}</th><td><svg>{}", escape_html(standings.name(player)), grid);
    if (elo) {
      html += fmt::format(R"(<line class="interval" x1="{:.2f}%" x2="{:.2f}%" y1="50%" y2="50%"/>)"
                          R"(<circle cx="{:.2f}%" cy="50%" r="5"/>)",
                          axis.percent(elo->low), axis.percent(elo->high), axis.percent(elo->value));
    }
    html += fmt::format("</svg></td><th>{}</th></tr>\n", elo ? format_elo(elo->value) : "unrated");
  }
  return html + fmt::format("<tr><th></th><td><svg>{}</svg></td><th></th></tr></table>\n", labels);
}

std::string draw_board(const std::vector<std::string>& rows) {
  const int size = static_cast<int>(rows.size());
  std::string lines;
  for (int line = 0; line < size; ++line) lines += fmt::format("M0 {0}h{1}M{0} 0v{1}", line, size - 1);
  std::string svg = fmt::format(R"(<svg class="board" role="img" aria-label="Final board" )"
                                R"(viewBox="-.7 -.7 {0}.4 {0}.4"><path class="lines" d="{1}"/>)",
                                size, lines);
  constexpr std::pair<char, const char*> kStones[] = {
      {'X', "black"}, {'O', "white"}, {'x', "black dead"}, {'o', "white dead"}};
  for (const auto& [letter, style] : kStones) {
    const std::string path = stones_path(rows, letter);
    if (!path.empty()) svg += fmt::format(R"(<path class="{}" d="{}"/>)", style, path);
  }
  return svg + "</svg>";
}

std::string draw_win_rates(const GameRecord& game, Color first_mover) {
  const std::size_t first_black_move = first_mover == Color::kBlack ? 0 : 1;
  const std::string curves = game.referee_win_rates ? curve(game, 0, 1, "by-referee")
                                                    : curve(game, first_black_move, 2, "by-black") +
                                                          curve(game, 1 - first_black_move, 2, "by-white");
  return fmt::format(R"(<svg class="curve" role="img" aria-label="Win rate of Black" viewBox="0 0 {0} {1}" )"
                     R"(preserveAspectRatio="none"><path class="zero" d="M0 {2}h{0}"/>{3}</svg>)",
                     kCurveWidth, kCurveHeight, kCurveHeight / 2, curves);
}

}  // namespace hayago::match
