// Tells dead stones from living ones, and finds seki, by who owns them at the end of playouts.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "engine/go/board.hpp"
#include "engine/go/scoring.hpp"
#include "engine/search/evaluator.hpp"

namespace hayago {

struct Ownership {
  BoardSize size;
  int playouts = 0;
  std::vector<std::array<double, 2>> shares;  // By Point::index and colour. They need not add up to 1.

  double share(Color color, Point point) const { return shares[point.index(size)][static_cast<int>(color)]; }
  double mean_share(Color color, std::span<const Point> points) const;
};

inline constexpr int kFewestOwnershipPlayouts = 32;

// Plays heavy playouts from a fixed seed, half with each colour to move, so that the result depends on the
// stones alone. `playouts` is rounded up to a multiple of the fewest. Empty if a move to the CPU cut them
// short.
std::optional<Ownership> sample_ownership(Evaluator& evaluator, const Board& board, int playouts);

inline constexpr int kJudgingPlayouts = 1024;

// It ignores the rules, so that a caller under Tromp-Taylor rules learns what is left to capture.
FinalStatus judge_stones(const Board& board, const Ownership& ownership);

// What the game's rules make of that: where dead stones have to be captured, none is dead, and
// Japanese rules kill bent four in the corner.
FinalStatus under_rules(const FinalStatus& status, const Rules& rules);

}  // namespace hayago
