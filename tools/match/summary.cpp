#include "tools/match/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/go/notation.hpp"
#include "tools/match/settings.hpp"

namespace hayago::match {
namespace {

// What one player did in all its games.
struct Effort {
  Tally tally;
  int forfeits = 0;
  double moves = 0;
  double seconds = 0;
  double moves_with_visits = 0;  // A stored game need not give any.
  double visits = 0;
  double playouts = 0;
};

// The moves that a player thought about, a resignation included.
int turns(const MatchSettings& settings, const GameRecord& game, Color color) {
  const int all = std::max(0, game.moves - settings.opening_moves) + (game.ending == Ending::kResignation);
  const bool began = (color == settings.first_mover()) == (settings.opening_moves % 2 == 0);
  return (all + began) / 2;
}

std::vector<Effort> efforts(const Standings& standings) {
  std::vector<Effort> by_player(standings.settings().players.size());
  for (const auto& [number, game] : standings.games()) {
    const Fixture fixture = standings.schedule().fixture(number);
    for (const int side : {0, 1}) {
      Effort& effort = by_player[side == 0 ? fixture.black : fixture.white];
      const double points = side == 0 ? game.black_points() : 1 - game.black_points();
      effort.tally.add(points);
      if (is_forfeit(game.ending) && points == 0) ++effort.forfeits;
      const int moves = turns(standings.settings(), game, static_cast<Color>(side));
      effort.moves += moves;
      if (game.visits[side] > 0) effort.moves_with_visits += moves;
      effort.visits += static_cast<double>(game.visits[side]);
      effort.seconds += game.seconds[side];
      effort.playouts += static_cast<double>(game.playouts[side]);
    }
  }
  return by_player;
}

std::string describe_test(const Sprt& sprt, const PairingResult& result) {
  if (result.verdict == Sprt::Verdict::kOpen) {
    return fmt::format("open, LLR {:.2f}", sprt.log_likelihood_ratio(result.tested));
  }
  return fmt::format("{} after {} games", result.verdict == Sprt::Verdict::kAcceptElo1 ? "passed" : "failed",
                     result.tested.games());
}

std::string align(const TextTable& table) {
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) text += fmt::format("{:<{}}  ", row[i], widths[i]);
    text += row.back() + '\n';
  }
  return text;
}

// Columns go by rank, since names would make them too wide.
TextTable cross_table(const Standings& standings, const std::vector<Rating>& ratings) {
  const Crosstable tallies = standings.crosstable();
  TextTable table = {{"Crosstable"}};
  for (const Rating& rating : ratings) {
    const std::string rank = std::to_string(table.size());
    table[0].push_back(rank);
    auto& row = table.emplace_back(1, fmt::format("{} {}", rank, standings.name(rating.player)));
    for (const Rating& other : ratings) {
      const Tally& tally = tallies[rating.player][other.player];
      row.push_back(tally.games() > 0 ? format_tally(tally) : ".");
    }
  }
  return table;
}

}  // namespace

Standings::Standings(MatchSettings settings, std::vector<GameRecord> records)
    : settings_(std::move(settings)), schedule_(settings_) {
  for (const Pairing& pairing : schedule_.pairings()) pairings_.push_back({pairing});
  for (GameRecord& record : records) add(std::move(record));
}

void Standings::add(GameRecord record) {
  const Fixture fixture = schedule_.fixture(record.number);
  games_.emplace(fixture.number, std::move(record));
  pairings_[fixture.pairing].tally.add(points_of_player(fixture.number));
  rounds_begun_ = std::max(rounds_begun_, fixture.round + 1);
  if (settings_.sprt) advance_test(fixture.pairing);
}

std::vector<Fixture> Standings::missing(int games_per_pairing, Shard shard) const {
  std::vector<Fixture> fixtures = schedule_.fixtures(games_per_pairing, shard);
  std::erase_if(fixtures, [this](const Fixture& fixture) {
    return games_.contains(fixture.number) || is_decided(fixture.pairing);
  });
  return fixtures;
}

Crosstable Standings::crosstable() const {
  Crosstable table(settings_.players.size(), std::vector<Tally>(settings_.players.size()));
  for (const PairingResult& result : pairings_) {
    const auto [player, opponent] = result.pairing;
    table[player][opponent] = result.tally;
    table[opponent][player] = result.tally.reversed();
  }
  return table;
}

std::map<int, int> Standings::duplicates() const {
  std::map<std::string_view, int> first_games;
  std::map<int, int> duplicates;
  for (const auto& [number, game] : games_) {
    if (is_forfeit(game.ending)) continue;
    const auto [first, is_new] = first_games.emplace(game.fingerprint, number);
    if (!is_new) duplicates.emplace(number, first->second);
  }
  return duplicates;
}

double Standings::points_of_player(int game) const {
  const Fixture fixture = schedule_.fixture(game);
  const double black_points = games_.at(game).black_points();
  return fixture.black == pairings_[fixture.pairing].pairing.player ? black_points : 1 - black_points;
}

void Standings::advance_test(int pairing) {
  PairingResult& result = pairings_[pairing];
  while (!is_decided(pairing)) {
    const int first = schedule_.number(pairing, result.tested.games());
    const int second = schedule_.number(pairing, result.tested.games() + 1);
    if (!games_.contains(first) || !games_.contains(second)) return;
    result.tested.add(points_of_player(first));
    result.tested.add(points_of_player(second));
    result.verdict = settings_.sprt->verdict(result.tested);
  }
}

std::vector<Rating> ranking(const Standings& standings) {
  std::vector<Rating> ratings;
  for (const auto& elo : fit_ratings(standings.crosstable(), standings.settings().anchor())) {
    ratings.push_back({static_cast<int>(ratings.size()), elo});
  }
  std::ranges::stable_sort(ratings, {},
                           [](const Rating& rating) { return rating.elo ? -rating.elo->value : kForever; });
  return ratings;
}

std::string describe_terms(const MatchSettings& settings) {
  std::string terms = fmt::format("{}, komi {}, {} rules", format_size(settings.size), settings.komi,
                                  format_rules(settings.rules));
  if (settings.handicap > 0) terms += fmt::format(", handicap {}", settings.handicap);
  if (settings.fixed_colors) terms += ", fixed colours";
  if (settings.time.system != TimeSystem::kNone) terms += ", " + describe_clock(settings.time);
  return terms +
         fmt::format(", {}, seed {}", count_of(settings.opening_moves, "opening move"), settings.seed);
}

TextTable pairing_table(const Standings& standings) {
  const auto& sprt = standings.settings().sprt;
  TextTable table = {{"Player", "Opponent", "Won-lost", "Win rate (95%)", "Elo (95%)"}};
  if (sprt) table[0].emplace_back("SPRT");
  for (const PairingResult& result : standings.pairings()) {
    const bool played = result.tally.games() > 0;
    table.push_back({standings.name(result.pairing.player), standings.name(result.pairing.opponent),
                     format_tally(result.tally),
                     played ? format_win_rate(estimate_win_rate(result.tally)) : "-",
                     played ? format_elo(estimate_elo(result.tally)) : "-"});
    if (sprt) table.back().push_back(describe_test(*sprt, result));
  }
  return table;
}

TextTable player_table(const Standings& standings, const std::vector<Rating>& ratings) {
  const std::vector<Effort> by_player = efforts(standings);
  TextTable table = {
      {"Player", "Rating (95%)", "Won-lost", "Forfeits", "ms a move", "Visits a move", "Playouts a move"}};
  for (const auto& [player, elo] : ratings) {
    const Effort& effort = by_player[player];
    const double moves = std::max(effort.moves, 1.0);
    const bool is_anchor = player == standings.settings().anchor();
    table.push_back(
        {standings.name(player),
         is_anchor ? "0 (anchor)"
         : elo     ? format_elo(*elo)
                   : "-",
         format_tally(effort.tally), std::to_string(effort.forfeits),
         fmt::format("{:.1f}", 1000 * effort.seconds / moves),
         effort.visits > 0 ? fmt::format("{:.0f}", effort.visits / std::max(effort.moves_with_visits, 1.0))
                           : "-",
         effort.visits + effort.playouts > 0 ? fmt::format("{:.0f}", effort.playouts / moves) : "-"});
  }
  return table;
}

std::vector<std::string> remarks(const Standings& standings) {
  const std::size_t games = standings.games().size();
  if (games == 0) return {"No game has finished."};
  Tally black;
  std::map<Ending, int> endings;
  int unfair = 0;
  for (const auto& [number, game] : standings.games()) {
    black.add(game.black_points());
    ++endings[game.ending];
    if (!game.fair_timing) ++unfair;
  }
  std::vector<std::string> counts;
  for (const auto& [ending, count] : endings)
    counts.push_back(fmt::format("{} {}", ending_name(ending), count));
  const std::size_t duplicates = standings.duplicates().size();

  std::vector<std::string> lines = {
      fmt::format("{}, ended by: {}. Black scored {:.1f}%.", count_of(games, "game"), fmt::join(counts, ", "),
                  100 * black.points() / black.games()),
      fmt::format(
          "Duplicate games: {}.{}", duplicates,
          duplicates > 0 ? " They are counted, so the intervals are narrower than they should be." : "")};
  if (unfair > 0) {
    lines.push_back(fmt::format("Timing was not fair in {}: they were timed while others shared the machine.",
                                count_of(unfair, "game")));
  }
  if (const auto& sprt = standings.settings().sprt) {
    lines.push_back(fmt::format("SPRT: passes as {} Elo at LLR {:.2f}, fails as {} Elo at LLR {:.2f}.",
                                format_elo(sprt->elo1), sprt->upper_bound(), format_elo(sprt->elo0),
                                sprt->lower_bound()));
  }
  return lines;
}

std::string format_summary(const Standings& standings) {
  const std::vector<Rating> ratings = ranking(standings);
  std::string text = fmt::format("{}\n\n{}\n{}\n", describe_terms(standings.settings()),
                                 align(pairing_table(standings)), align(player_table(standings, ratings)));
  // With one pairing, or in a gauntlet, the first table says it all.
  if (standings.pairings().size() >= ratings.size()) text += align(cross_table(standings, ratings)) + '\n';
  for (const std::string& remark : remarks(standings)) text += remark + '\n';
  return text;
}

std::string format_throughput(const Throughput& throughput) {
  std::string text =
      fmt::format("This run: {} in {:.1f} s, {:.1f} a minute", count_of(throughput.games, "game"),
                  throughput.seconds, 60 * throughput.games / throughput.seconds);
  if (throughput.visits == 0) return text + '.';
  return text + fmt::format(", {:.0f} visits/s and {:.0f} playouts/s.",
                            static_cast<double>(throughput.visits) / throughput.seconds,
                            static_cast<double>(throughput.playouts) / throughput.seconds);
}

std::string format_progress(const Standings& standings, const Throughput& throughput, int games_left) {
  const int played = static_cast<int>(standings.games().size());
  const auto& sprt = standings.settings().sprt;
  std::string line =
      fmt::format("{}/{} games, {}", played, played + games_left, format_duration(throughput.seconds));
  if (throughput.games == 0) return line;
  line += fmt::format(", ETA {}{}", sprt ? "at most " : "",
                      format_duration(throughput.seconds / throughput.games * games_left));
  if (standings.pairings().size() > 1) return line;
  const PairingResult& result = standings.pairings().front();
  line += fmt::format(" | {} {}, Elo {}", standings.name(result.pairing.player), format_tally(result.tally),
                      format_elo(estimate_elo(result.tally)));
  return sprt ? line + ", " + describe_test(*sprt, result) : line;
}

}  // namespace hayago::match
