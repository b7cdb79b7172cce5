#include "tools/match/report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/go/notation.hpp"
#include "engine/go/sgf/sgf.hpp"
#include "tools/match/drawings.hpp"
#include "tools/match/text.hpp"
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

TextTable definitions(const MatchSettings& settings) {
  TextTable table = {{"Player", "Command"}};
  for (const Entrant& player : settings.players) {
    table.push_back({player.name, (player.external ? "" : "hayago ") + player.definition});
  }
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
  return fmt::format(R"( data-size="{}" data-handicap="{}" data-moves="{}" data-rates="{}")", game->size(),
                     handicap, moves, rates);
}

std::string game_card(const Standings& standings, const GameRecord& game, const std::filesystem::path& folder,
                      const std::map<int, int>& duplicates) {
  const MatchSettings& settings = standings.settings();
  std::string note = fmt::format("{}, {}", count_of(game.moves, "move"), ending_name(game.ending));
  if (!game.detail.empty()) note += ": " + escape_html(game.detail);
  if (duplicates.contains(game.number)) {
    note += fmt::format(R"(; repeats <a href="#game-{0}">game {0}</a>)", duplicates.at(game.number));
  }
  return fmt::format(
      R"(<article id="game-{0}"{8}><strong>{1}</strong><a href="{2}">Game {0}</a>)"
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
  for (const std::string& remark : remarks(standings))
    html += fmt::format("<p>{}</p>\n", escape_html(remark));
  html += fmt::format("<h2>Ratings</h2><p class=\"note\">Elo against {}, with 95% intervals.</p>\n",
                      escape_html(standings.name(settings.anchor())));
  html += draw_ratings(standings, ratings) + html_table(player_table(standings, ratings));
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
