#include "tools/match/schedule.hpp"

#include <algorithm>

namespace hayago::match {

Schedule::Schedule(const MatchSettings& settings) : fixed_colors_(settings.fixed_colors) {
  const int count = settings.founders();
  for (int player = 0; player < count; ++player) {
    if (!settings.baseline) {
      for (int other = player + 1; other < count; ++other) pairings_.push_back({player, other});
    } else if (player != *settings.baseline) {
      pairings_.push_back({player, *settings.baseline});
    }
  }
  blocks_.push_back({1, 0, pairing_count(), 0});
  for (int player = count; player < std::ssize(settings.players); ++player)
    add_player(player, settings.baseline, *settings.players[player].joined_after);
}

// Its pairings first catch up with the others, and then all go on together.
void Schedule::add_player(int player, std::optional<int> baseline, int round) {
  const int before = pairing_count();
  const int first_number = number(0, round);
  if (baseline) pairings_.push_back({player, *baseline});
  for (int other = 0; other < player && !baseline; ++other) pairings_.push_back({other, player});
  const int added = pairing_count() - before;
  blocks_.push_back({first_number, before, added, 0});
  blocks_.push_back({first_number + added * round, 0, pairing_count(), round});
}

Fixture Schedule::fixture(int number) const {
  const Block& block = *std::prev(std::ranges::upper_bound(blocks_, number, {}, &Block::first_number));
  const int pairing = block.first_pairing + (number - block.first_number) % block.pairings;
  const int round = block.first_round + (number - block.first_number) / block.pairings;
  auto [black, white] = pairings_[pairing];
  if (round % 2 == 1 && !fixed_colors_) std::swap(black, white);
  return {number, pairing, round, round / 2, black, white};
}

int Schedule::number(int pairing, int round) const {
  const Block& block = *std::find_if(blocks_.rbegin(), blocks_.rend(), [=](const Block& one) {
    return round >= one.first_round && pairing >= one.first_pairing;
  });
  return block.first_number + (round - block.first_round) * block.pairings + pairing - block.first_pairing;
}

std::vector<Fixture> Schedule::fixtures(int games_per_pairing, Shard shard) const {
  std::vector<Fixture> fixtures;
  for (int game = 0; game < games_per_pairing * pairing_count(); ++game) {
    const Fixture next = fixture(number(game % pairing_count(), game / pairing_count()));
    if (next.shard_among(shard.count) == shard) fixtures.push_back(next);
  }
  return fixtures;
}

}  // namespace hayago::match
