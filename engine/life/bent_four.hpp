// Bent four in the corner. It looks like a seki, but the attacker can start a ko at any time, and Japanese
// rules allow no ko threats when they settle life and death.
#pragma once

#include "engine/go/board.hpp"

namespace hayago {

// The dead stones, given those that are `dead` in actual play: a group that has only such a corner is dead,
// and the stones inside it are not.
PointSet dead_after_bent_four(const Board& board, PointSet dead);

}  // namespace hayago
