// Who plays whom in which game. Numbers do not depend on the length of the match, so it can be extended.
#pragma once

#include <vector>

#include "tools/match/settings.hpp"

namespace hayago::match {

// Indices of players. Results are told from the side of `player`.
struct Pairing {
  int player = 0;
  int opponent = 0;
};

struct Fixture {
  int number = 0;  // From 1.
  int pairing = 0;
  int opening = 0;  // Each pairing plays each opening twice, with the colours swapped unless fixed.
  int black = 0;
  int white = 0;

  // Each pairing's openings are dealt out in turn, so every shard has its share of the slow players.
  Shard shard_among(int count) const { return {(pairing + opening) % count + 1, count}; }
};

class Schedule {
 public:
  explicit Schedule(const MatchSettings& settings);

  const std::vector<Pairing>& pairings() const { return pairings_; }
  Fixture fixture(int number) const;
  // The number of a pairing's `nth` game, counted from 0.
  int number(int pairing, int nth) const { return nth * pairing_count() + pairing + 1; }
  // In order of play, which takes the pairings in turn. Both games of an opening fall to the same shard.
  std::vector<Fixture> fixtures(int games_per_pairing, Shard shard) const;

 private:
  int pairing_count() const { return static_cast<int>(pairings_.size()); }

  std::vector<Pairing> pairings_;
  bool fixed_colors_;
};

}  // namespace hayago::match
