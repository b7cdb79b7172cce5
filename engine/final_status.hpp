// Tells dead stones from living ones, and finds seki, by who owns them at the end of playouts.
#pragma once

#include "engine/ownership.hpp"
#include "engine/scoring.hpp"
#include "kernels/batch.hpp"

namespace hayago {

inline constexpr int kJudgingPlayouts = 1024;

FinalStatus judge_stones(const Board& board, const Ownership& ownership);

// Depends on the stones alone: not on komi, the turn, the seed or the backend. It ignores the rules, so that
// a caller under Tromp-Taylor rules learns what is left to capture. Throws BackendError.
FinalStatus judge_stones(const Board& board, Backend& backend);

// What the game's rules make of that: where dead stones have to be captured, none is dead.
FinalStatus under_rules(FinalStatus status, const Rules& rules);
FinalStatus final_status(const Game& game, Backend& backend);

}  // namespace hayago
