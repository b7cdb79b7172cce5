// Chains of one colour that share eyes or territory.
#pragma once

#include <vector>

#include "engine/go/board.hpp"

namespace hayago {

struct Group {
  Color color = Color::kBlack;
  std::vector<Point> stones;
  PointSet area;  // The stones, and the empty points that only they reach.
  int eyes = 0;   // A false eye counts as none, and a space too large to kill as two.

  // `living` is a board without its dead stones.
  static Group of(const Board& living, Point stone);

  // Whether no friend is one move away.
  bool is_cut_off(const Board& living) const;
};

}  // namespace hayago
