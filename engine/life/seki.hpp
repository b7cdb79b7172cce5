// Finds the groups that live without two eyes, because neither side can attack the other.
#pragma once

#include "engine/life/ownership.hpp"

namespace hayago {

// The stones of two one-eyed groups with two kos between them. Playouts cycle there, so `dead` may hold any
// of them.
PointSet find_double_ko_seki(const Board& board, const PointSet& dead);

// `living` has no dead stones. The result includes the groups of the `known` stones, unless they have two
// eyes.
PointSet find_seki(const Board& living, const Ownership& ownership, const PointSet& known);

}  // namespace hayago
