#include "tools/match/standings.hpp"

namespace hayago::match {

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

}  // namespace hayago::match
