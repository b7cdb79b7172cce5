// The report: its tables, its pictures as inline SVG, and the games for its script to replay.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/go/notation.hpp"
#include "engine/go/sgf/sgf.hpp"
#include "tools/match/statistics.hpp"
#include "tools/match/summary.hpp"
#include "tools/viewer/page.hpp"

namespace hayago {

extern const char kReportStyle[];
extern const char kReportScript[];

}  // namespace hayago

namespace hayago::match {
namespace {

constexpr const char* kGamesNote =
    R"(<p class="note">Small stones are dead. A curve is Black's win rate from the first move to the last, )"
    R"(100% at the top, as <b class="by-black">Black</b> and as <b class="by-white">White</b> saw it. Where )"
    R"(neither engine gave any, the curve comes from the referee's plain playouts.</p>)";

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

  double percent(double value) const { return 100 * (value / step - first_tick) / (last_tick - first_tick); }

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

struct ChartRow {
  std::string name;
  std::optional<Estimate> estimate;
  std::string figure;
};

// A table with a name, an interval and its figure in each row. Colours come from the style sheet.
std::string draw_chart(const std::vector<ChartRow>& rows, const Axis& axis, double even,
                       std::string (*format_tick)(double)) {
  std::string grid;
  std::string labels;
  for (int tick = axis.first_tick; tick <= axis.last_tick; ++tick) {
    const double x = axis.percent(tick * axis.step);
    grid += fmt::format(R"(<line class="grid" x1="{0:.2f}%" x2="{0:.2f}%" y2="100%"/>)", x);
    labels += fmt::format(R"(<text class="{}" x="{:.2f}%" y="16">{}</text>)", tick % 2 == 0 ? "" : "odd", x,
                          format_tick(tick * axis.step));
  }
  grid += fmt::format(R"(<line class="zero" x1="{0:.2f}%" x2="{0:.2f}%" y2="100%"/>)", axis.percent(even));
  std::string html = R"(<table class="chart">)";
  for (const auto& [name, estimate, figure] : rows) {
    html += fmt::format("<tr><th>{}</th><td><svg>{}", escape_html(name), grid);
    if (estimate) {
      html += fmt::format(R"(<line class="interval" x1="{:.2f}%" x2="{:.2f}%" y1="50%" y2="50%"/>)"
                          R"(<circle cx="{:.2f}%" cy="50%" r="5"/>)",
                          axis.percent(estimate->low), axis.percent(estimate->high),
                          axis.percent(estimate->value));
    }
    html += fmt::format("</svg></td><th>{}</th></tr>\n", figure);
  }
  return html + fmt::format("<tr><th></th><td><svg>{}</svg></td><th></th></tr></table>\n", labels);
}

std::string draw_ratings(const Standings& standings, const std::vector<Rating>& ratings) {
  double least = -kLeastEloShown;
  double most = kLeastEloShown;
  std::vector<ChartRow> rows;
  for (const auto& [player, elo] : ratings) {
    least = std::min(least, elo.value_or(Estimate{}).low);
    most = std::max(most, elo.value_or(Estimate{}).high);
    rows.push_back({standings.name(player), elo, elo ? format_elo(elo->value) : "unrated"});
  }
  return draw_chart(rows, Axis(least, most), 0, format_elo);
}

// The leader against each player that it met. This goes by scores, since a sweep has no finite Elo.
std::string who_is_stronger(const Standings& standings, const std::vector<Rating>& ratings) {
  const std::string& leader = standings.name(ratings.front().player);
  const std::vector<Tally> tallies = standings.crosstable()[ratings.front().player];
  std::string html;
  std::vector<ChartRow> rows;
  for (const Rating& other : ratings) {
    const Tally& tally = tallies[other.player];
    if (tally.games() == 0) continue;
    const Estimate rate = estimate_win_rate(tally);
    const std::string& name = standings.name(other.player);
    const std::string verdict =
        rate.low > 0.5 || rate.high < 0.5
            ? fmt::format("{} is {} than {}", leader, rate.low > 0.5 ? "stronger" : "weaker", name)
            : fmt::format("These games do not show whether {} is stronger than {}", leader, name);
    html += fmt::format("<p class=\"verdict\"><b>{}:</b> it scored {}.</p>\n", escape_html(verdict),
                        format_tally(tally));
    rows.push_back({"Against " + name, rate, format_tally(tally)});
  }
  if (rows.empty()) return "";
  html += fmt::format(
      "<p class=\"note\">The score of {}, with 95% intervals. The dashed line is an even match.</p>\n",
      escape_html(leader));
  Axis quarters(0, 1);
  quarters.last_tick = 4;
  quarters.step = 1.0 / quarters.last_tick;
  return html +
         draw_chart(rows, quarters, 0.5, [](double rate) { return fmt::format("{:.0f}%", 100 * rate); });
}

std::string draw_board(const std::vector<std::string>& rows) {
  const int height = static_cast<int>(rows.size());
  const int width = rows.empty() ? 0 : static_cast<int>(rows.front().size());
  std::string lines;
  for (int row = 0; row < height; ++row) lines += fmt::format("M0 {}h{}", row, width - 1);
  for (int column = 0; column < width; ++column) lines += fmt::format("M{} 0v{}", column, height - 1);
  std::string svg = fmt::format(R"(<svg class="board" role="img" aria-label="Final board" )"
                                R"(viewBox="-.7 -.7 {}.4 {}.4"><path class="lines" d="{}"/>)",
                                width, height, lines);
  constexpr std::pair<char, const char*> kStones[] = {
      {'X', "black"}, {'O', "white"}, {'x', "black dead"}, {'o', "white dead"}};
  for (const auto& [letter, style] : kStones) {
    const std::string path = stones_path(rows, letter);
    if (!path.empty()) svg += fmt::format(R"(<path class="{}" d="{}"/>)", style, path);
  }
  return svg + "</svg>";
}

// A line for each player who gave win rates, or one for the referee's.
std::string draw_win_rates(const GameRecord& game, Color first_mover) {
  const std::size_t first_black_move = first_mover == Color::kBlack ? 0 : 1;
  const std::string curves = game.referee_win_rates ? curve(game, 0, 1, "by-referee")
                                                    : curve(game, first_black_move, 2, "by-black") +
                                                          curve(game, 1 - first_black_move, 2, "by-white");
  return fmt::format(R"(<svg class="curve" role="img" aria-label="Win rate of Black" viewBox="0 0 {0} {1}" )"
                     R"(preserveAspectRatio="none"><path class="zero" d="M0 {2}h{0}"/>{3}</svg>)",
                     kCurveWidth, kCurveHeight, kCurveHeight / 2, curves);
}

std::string html_table(const TextTable& table) {
  std::string html = R"(<div class="wide"><table>)";
  for (const auto& row : table) {
    const std::string_view tag = &row == &table.front() ? "th" : "td";
    html += "<tr>";
    for (const std::string& cell : row) html += fmt::format("<{0}>{1}</{0}>", tag, escape_html(cell));
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

// Blue for a winning score and orange for a losing one, deeper as it is clearer.
std::string crosstable_cell(const Tally& tally) {
  if (tally.games() == 0) return "<td></td>";
  const double rate = tally.points() / tally.games();
  return fmt::format(R"html(<td style="background: rgba({}, {:.2f})">{:.1f}%<small>{}</small></td>)html",
                     rate > 0.5 ? "50, 130, 240" : "240, 130, 30", std::abs(rate - 0.5), 100 * rate,
                     format_tally(tally));
}

std::string crosstable(const Standings& standings, const std::vector<Rating>& ratings) {
  const Crosstable tallies = standings.crosstable();
  std::string heading = "<tr><th></th>";
  std::string rows;
  for (const Rating& rating : ratings) {
    const std::string name = fmt::format("<th>{}</th>", escape_html(standings.name(rating.player)));
    heading += name;
    rows += "<tr>" + name;
    for (const Rating& other : ratings) rows += crosstable_cell(tallies[rating.player][other.player]);
    rows += "</tr>\n";
  }
  return fmt::format("<div class=\"wide\"><table class=\"cross\">{}</tr>\n{}</table></div>\n", heading, rows);
}

// A report gets passed around, and an external engine's command may hold a password or a token.
TextTable definitions(const MatchSettings& settings) {
  TextTable table = {{"Player", "Engine", "Version"}};
  for (const Entrant& player : settings.players)
    table.push_back(
        {player.name, player.external ? "external" : "hayago " + player.definition, player.engine_version});
  return table;
}

// What report.js replays: lists with spaces between their items. Empty if the game's file is lost or damaged,
// since its result still counts.
std::string replay_attributes(const GameRecord& record, const std::filesystem::path& folder) {
  std::optional<Game> game;
  try {
    game = read_sgf(read_sgf_file(folder / sgf_path(record.number))).game;
  } catch (const SgfError&) {
    return "";
  }
  std::string handicap;
  for (const Point point : game->start_board().points()) {
    if (game->start_board().at(point)) handicap += format_point(point) + ' ';
  }
  std::string moves;
  for (const auto& [color, move] : game->moves()) moves += color_letter(color) + format_move(move) + ' ';
  std::string rates;
  for (const auto& rate : record.win_rates) rates += rate ? fmt::format("{:.1f} ", 100 * *rate) : "- ";
  return fmt::format(R"( data-size="{}" data-handicap="{}" data-moves="{}" data-rates="{}")",
                     format_size(game->size()), handicap, moves, rates);
}

std::string game_card(const Standings& standings, const GameRecord& game, const std::filesystem::path& folder,
                      const std::map<int, int>& duplicates) {
  const MatchSettings& settings = standings.settings();
  std::string note = fmt::format("{}, {}", count_of(game.moves, "move"), ending_name(game.ending));
  // The last words of an engine that crashed may repeat its command.
  if (!game.detail.empty() && game.ending != Ending::kCrash) note += ": " + escape_html(game.detail);
  if (duplicates.contains(game.number)) {
    note += fmt::format(R"(; repeats <a href="#game-{0}">game {0}</a>)", duplicates.at(game.number));
  }
  return fmt::format(
      R"(<article id="game-{0}"{8}><strong>{1}</strong><a href="#game-{0}">Game {0}</a> )"
      R"(<a class="note" href="{2}" download>SGF</a>)"
      R"(<p>B <span class="by-black">{3}</span> &ndash; W <span class="by-white">{4}</span></p>)"
      "<div>{5}{6}</div><small>{7}</small></article>\n",
      game.number, escape_html(game.result), sgf_path(game.number), escape_html(game.black),
      escape_html(game.white), draw_board(game.board), draw_win_rates(game, settings.first_mover()), note,
      replay_attributes(game, folder) + (game.referee_win_rates ? " data-by-referee" : ""));
}

}  // namespace

std::string make_report(const Standings& standings, const std::filesystem::path& folder) {
  const MatchSettings& settings = standings.settings();
  const std::vector<Rating> ratings = ranking(standings);
  std::string html = "<h1>Hayago match</h1>\n";
  html += fmt::format("<p class=\"note\">{}</p>\n", escape_html(describe_terms(settings)));
  html += who_is_stronger(standings, ratings);
  for (const std::string& remark : remarks(standings))
    html += fmt::format("<p>{}</p>\n", escape_html(remark));
  html += fmt::format("<h2>Ratings</h2><p class=\"note\">Elo against {}, with 95% intervals.</p>\n",
                      escape_html(standings.name(settings.anchor())));
  if (ratings.size() > 2) html += draw_ratings(standings, ratings);
  html += html_table(player_table(standings, ratings));
  html +=
      "<h2>Crosstable</h2><p class=\"note\">The row's score against the column: won-lost, then draws.</p>\n";
  html += crosstable(standings, ratings);
  html += "<h2>Pairings</h2>\n" + html_table(pairing_table(standings));
  html += "<h2>Players</h2>\n" + html_table(definitions(settings));
  html += fmt::format("<h2>Games</h2>{}\n<section class=\"games\">\n", kGamesNote);
  const std::map<int, int> duplicates = standings.duplicates();
  for (const auto& [number, game] : standings.games()) html += game_card(standings, game, folder, duplicates);
  return write_page({"Hayago match", kReportStyle, html + "</section>\n", kReportScript});
}

}  // namespace hayago::match
