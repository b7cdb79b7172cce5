// Who plays whom in which game, and from which opening. A game keeps its number when the match gets more
// games or more players.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/board/types.hpp"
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
  int round = 0;    // The games of its pairing that come before it.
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
  int number(int pairing, int round) const;
  // In order of play, which takes the pairings in turn. Both games of an opening fall to the same shard.
  std::vector<Fixture> fixtures(int games_per_pairing, Shard shard) const;

 private:
  // Games that are numbered one after the other: some rounds of some pairings, round by round.
  struct Block {
    int first_number;
    int first_pairing;
    int pairings;
    int first_round;
  };

  void add_player(int player, std::optional<int> baseline, int round);
  int pairing_count() const { return static_cast<int>(pairings_.size()); }

  std::vector<Pairing> pairings_;
  std::vector<Block> blocks_;  // Each ends where the next begins, and the last never.
  bool fixed_colors_;
};

// A hash that mirroring and turning the board do not change. `hash_under` is called once for each of the
// the symmetries, with a function that gives a move's number under it.
template <typename HashUnder>
std::uint64_t symmetric_hash(BoardSize size, HashUnder hash_under) {
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  for (Symmetry symmetry; symmetry.code < Symmetry::count(size); ++symmetry.code) {
    least = std::min(least, hash_under([=](Move move) {
                       return move.is_pass() ? kMaxPoints : symmetry(move.point(), size).index(size);
                     }));
  }
  return least;
}

// Random first moves that a player might have chosen, so that the games of a match differ. Black's is first.
using Opening = std::vector<Move>;

int max_opening_moves(BoardSize size);
int default_opening_moves(BoardSize size);

// Stones lie on the third to fifth lines (from the second below 7x7) and never touch. No position comes
// twice, even mirrored, until they run short. A larger `count` extends the same list.
std::vector<Opening> make_openings(BoardSize size, int moves, int count, std::uint64_t seed);

}  // namespace hayago::match
