#include "tools/match/schedule.hpp"

namespace hayago::match {

Schedule::Schedule(const MatchSettings& settings) : fixed_colors_(settings.fixed_colors) {
  const int count = static_cast<int>(settings.players.size());
  for (int player = 0; player < count; ++player) {
    if (!settings.baseline) {
      for (int other = player + 1; other < count; ++other) pairings_.push_back({player, other});
    } else if (player != *settings.baseline) {
      pairings_.push_back({player, *settings.baseline});
    }
  }
}

Fixture Schedule::fixture(int number) const {
  const int pairing = (number - 1) % pairing_count();
  const int nth = (number - 1) / pairing_count();
  auto [black, white] = pairings_[pairing];
  if (nth % 2 == 1 && !fixed_colors_) std::swap(black, white);
  return {number, pairing, nth / 2, black, white};
}

std::vector<Fixture> Schedule::fixtures(int games_per_pairing, Shard shard) const {
  std::vector<Fixture> fixtures;
  for (int game = 1; game <= games_per_pairing * pairing_count(); ++game) {
    const Fixture next = fixture(game);
    if (next.shard_among(shard.count) == shard) fixtures.push_back(next);
  }
  return fixtures;
}

}  // namespace hayago::match
