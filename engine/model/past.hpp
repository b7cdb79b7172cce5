// What a model may want to know of a game besides its position. A search hands over the game's past and a
// leaf's path, so only a model that replays them pays for it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/go/game.hpp"

namespace hayago {

// How the game stands at some point, apart from the stones.
struct Standing {
  // Taken from Black's area. Where territory is counted, each stone played so far has cost its owner a point.
  double komi = 0;
  bool button_is_free = false;
  int passes = 0;  // Consecutive steps towards the end.
  // Of the recent moves. They go back while the colours alternate, and no further than a pass that ended the
  // game.
  int known_moves = 0;
  std::array<Position, 2> earlier;  // Before the last move and the one before it, if those are known.
  PointSet repetitions;             // The mover's points that superko forbids, and simple ko does not.
};

class Past {
 public:
  Past(const Game& game, Color to_move);

  const Rules& rules() const { return rules_; }
  // The moves must be legal.
  Standing after(std::span<const Move> path) const;

 private:
  struct Situation {
    std::uint64_t stones = 0;  // Their hash.
    Color to_move = Color::kBlack;
  };

  void count_move(Color color, Move move, Standing& standing) const;
  PointSet find_repetitions(const Board& board, Color to_move, PointSet suspects,
                            std::span<const Situation> on_path) const;

  Rules rules_;
  Board board_;
  Color to_move_;
  Standing standing_;
  std::vector<Situation> situations_;  // Only under superko.
  std::array<PointSet, 2> ever_held_;  // By colour.
};

}  // namespace hayago
