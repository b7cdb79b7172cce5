// Random first moves that a player might have chosen, so that the games of a match differ.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/board/types.hpp"

namespace hayago::match {

using Opening = std::vector<Move>;  // Black's move first.

int max_opening_moves(int size);
int default_opening_moves(int size);

// Stones lie on the third to fifth lines (from the second below 7x7) and never touch. No position comes
// twice, even mirrored, until they run short. A larger `count` extends the same list.
std::vector<Opening> make_openings(int size, int moves, int count, std::uint64_t seed);

}  // namespace hayago::match
