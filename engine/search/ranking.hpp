// Finds a position's most probable moves.
#pragma once

#include <span>

#include "kernels/board/types.hpp"

namespace hayago {

struct RankedMove {
  Move move;
  float prior;  // Not negative.
};

// The `wanted` best, from the best down, in place of the first. The others may be overwritten. The order is
// total, so a wider call on the same moves carries on where a narrower one stops.
std::span<RankedMove> sort_best(std::span<RankedMove> moves, int wanted);

}  // namespace hayago
