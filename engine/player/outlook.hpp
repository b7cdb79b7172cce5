// What is left to play for on a board.
#pragma once

#include <vector>

#include "engine/ownership.hpp"
#include "engine/scoring.hpp"

namespace hayago {

struct Outlook {
  FinalStatus status;
  // Every border is closed and every chain clearly lives or dies, so that a person would count.
  bool is_settled = false;
  // Empty points that are nobody's territory and not part of a seki.
  std::vector<Point> open_points;
};

Outlook read_outlook(const Board& board, const Ownership& ownership);

}  // namespace hayago
