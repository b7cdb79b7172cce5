// Finds a position's most probable moves.
#pragma once

#include <span>

#include "engine/search/request.hpp"

namespace hayago {

// Priors must not be negative. Gives the `wanted` best, from the best down, in place of the first. The others
// may be overwritten. The order is total, so a wider call on the same moves carries on where a narrower one
// stops.
std::span<MovePrior> sort_best(std::span<MovePrior> moves, int wanted);

}  // namespace hayago
