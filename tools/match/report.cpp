#include "tools/match/report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "tools/match/drawings.hpp"
#include "tools/match/text.hpp"

namespace hayago::match {
namespace {

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Hayago match</title>
<style>
:root { color-scheme: light dark; --page: #fff; --ink: #1c2024; --soft: #60646c; --rule: #dcdee3;
  --panel: #f4f5f7; --blue: #1d66c9; --orange: #c85a00 }
@media (prefers-color-scheme: dark) { :root { --page: #16181b; --ink: #e6e8eb; --soft: #a0a6af;
  --rule: #363a40; --panel: #212429; --blue: #6aa9ff; --orange: #ffa057 } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--page); max-width: 72rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { margin: 0 } h2 { margin: 2rem 0 .4rem; font-size: 1.2rem } p { margin: .3rem 0 }
a { color: var(--blue) } .note, small { color: var(--soft) } .wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .8rem; text-align: left; border-bottom: 1px solid var(--rule) }
.cross td { text-align: center; white-space: nowrap } .cross small { display: block; color: inherit }
.chart { width: 100%; max-width: 56rem } .chart th, .chart td { border: 0; padding: 0 1.2rem }
.chart td { width: 70% } .chart th { font-weight: normal; text-align: right }
.chart svg { display: block; width: 100%; height: 2rem; overflow: visible }
.chart text { fill: var(--soft); font-size: 12px; text-anchor: middle } .chart circle { fill: var(--blue) }
.grid { stroke: var(--rule) } .interval { stroke: var(--blue); stroke-width: 2 }
.zero { stroke: var(--soft); stroke-dasharray: 3 3; vector-effect: non-scaling-stroke }
.games { display: grid; grid-template-columns: repeat(auto-fill, minmax(20rem, 1fr)); gap: 1rem; margin: 1rem 0 }
article { border: 1px solid var(--rule); border-radius: 6px; padding: .6rem .8rem;
  content-visibility: auto; contain-intrinsic-size: auto 15rem }
article div { display: grid; grid-template-columns: 1fr 1fr; gap: .6rem; margin-top: .4rem }
article svg { width: 100%; aspect-ratio: 1; border-radius: 3px } article strong { float: right }
.board { background: #dcb35c; stroke-linecap: round; stroke-width: .94 }
.lines { stroke: #6b5320; stroke-width: .04 } .black { stroke: #151515 } .white { stroke: #fff }
.dead { stroke-width: .5; opacity: .7 }
.curve { background: var(--panel); overflow: visible }
polyline { fill: none; stroke-width: 1.6; stroke-linejoin: round; vector-effect: non-scaling-stroke }
.by-black { color: var(--blue); stroke: var(--blue) } .by-white { color: var(--orange); stroke: var(--orange) }
.by-referee { color: var(--soft); stroke: var(--soft) }
</style></head><body>
<h1>Hayago match</h1>
)";

constexpr const char* kGamesNote =
    R"(<p class="note">Small stones are dead. A curve is Black's win rate from the first move to the last, )"
    R"(100% at the top, as <b class="by-black">Black</b> and as <b class="by-white">White</b> saw it. External )"
    R"(engines give none; between two of them the curve comes from the referee's plain playouts.</p>)";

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

std::string game_card(const Standings& standings, const GameRecord& game,
                      const std::map<int, int>& duplicates) {
  const MatchSettings& settings = standings.settings();
  const Fixture fixture = standings.schedule().fixture(game.number);
  const bool by_referee =
      settings.players[fixture.black].external && settings.players[fixture.white].external;
  std::string note = fmt::format("{}, {}", count_of(game.moves, "move"), ending_name(game.ending));
  if (!game.detail.empty()) note += ": " + escape_html(game.detail);
  if (duplicates.contains(game.number)) {
    note += fmt::format(R"(; repeats <a href="#game-{0}">game {0}</a>)", duplicates.at(game.number));
  }
  return fmt::format(
      R"(<article id="game-{0}"><strong>{1}</strong><a href="{2}">Game {0}</a>)"
      R"(<p>B <span class="by-black">{3}</span> &ndash; W <span class="by-white">{4}</span></p>)"
      "<div>{5}{6}</div><small>{7}</small></article>\n",
      game.number, escape_html(game.result), sgf_path(game.number), escape_html(game.black),
      escape_html(game.white), draw_board(game.board),
      draw_win_rates(game, settings.first_mover(), by_referee), note);
}

}  // namespace

std::string make_report(const Standings& standings) {
  const MatchSettings& settings = standings.settings();
  const std::vector<Rating> ratings = ranking(standings);
  std::string html = kHead;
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
  for (const auto& [number, game] : standings.games()) html += game_card(standings, game, duplicates);
  return html + "</section></body></html>\n";
}

}  // namespace hayago::match
