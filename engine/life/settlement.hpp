// What is left to play for on a board.
#pragma once

#include <vector>

#include "engine/go/scoring.hpp"
#include "engine/life/ownership.hpp"

namespace hayago {

struct Settlement {
  FinalStatus status;
  // Every border is closed and every chain clearly lives or dies, so that a person would count.
  bool is_settled = false;
  // Some of the board is still empty and anyone's, so that a pass would be absurd.
  bool is_open = false;
  // Empty points that are nobody's territory and not part of a seki.
  std::vector<Point> open_points;
};

Settlement read_settlement(const Board& board, const Ownership& ownership);

}  // namespace hayago
