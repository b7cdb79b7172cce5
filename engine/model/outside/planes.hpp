// The two inputs of an outside network that take some reading: ladders and areas. The networks were trained
// on KataGo's verdicts, so these follow its definitions even where a player would judge otherwise.
#pragma once

#include <array>

#include "kernels/board/position.hpp"

namespace hayago::outside {

struct Ladders {
  // Chains in atari that cannot get out, and chains of two liberties that would not if they were attacked.
  PointSet caught;
  PointSet starts;  // The mover's ataris that catch such a chain.
};

Ladders read_ladders(const Start& start);

struct Areas {
  std::array<PointSet, 2> owned;  // By colour.
  int group_lead = 0;             // Black's groups less White's, of those that are not in seki.
};

// What each side would get if the game ended now. Only stones that could never live are taken off. With
// `taxes_seki`, a group that touches a neutral point or has a chain in atari keeps its stones and no more,
// and the other groups are counted.
Areas find_areas(const Start& start, bool allows_suicide, bool taxes_seki);

}  // namespace hayago::outside
