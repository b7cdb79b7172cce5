// Chains of one colour that share eyes or territory, and the shapes whose life playouts cannot tell.
#pragma once

#include <vector>

#include "engine/go/board.hpp"
#include "engine/life/final_status.hpp"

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

// Bent four in the corner looks like a seki, but the attacker can start a ko at any time, and Japanese rules
// allow no ko threats when they settle life and death.
// The dead stones, given those that are `dead` in actual play: a group that has only such a corner is dead,
// and the stones inside it are not.
PointSet dead_after_bent_four(const Board& board, PointSet dead);

// The stones of two one-eyed groups with two kos between them. Playouts cycle there, so `dead` may hold any
// of them.
PointSet find_double_ko_seki(const Board& board, const PointSet& dead);

// `living` has no dead stones. The result includes the groups of the `known` stones, unless they have two
// eyes.
PointSet find_seki(const Board& living, const Ownership& ownership, const PointSet& known);

}  // namespace hayago
