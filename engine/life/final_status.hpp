// Tells dead stones from living ones, and finds seki, by who owns them at the end of playouts.
#pragma once

#include "engine/go/scoring.hpp"
#include "engine/life/ownership.hpp"

namespace hayago {

inline constexpr int kJudgingPlayouts = 1024;

// It ignores the rules, so that a caller under Tromp-Taylor rules learns what is left to capture.
FinalStatus judge_stones(const Board& board, const Ownership& ownership);

// What the game's rules make of that: where dead stones have to be captured, none is dead, and
// Japanese rules kill bent four in the corner.
FinalStatus under_rules(const FinalStatus& status, const Rules& rules);

}  // namespace hayago
