// A review in words: for a terminal, and in the comments of the game's record.
#pragma once

#include <string>

#include "tools/review/review.hpp"

namespace hayago::review {

// A line for each player.
std::string summarize(const Review& review);

// The record with all that it held, the figures for each move, and the better line at each mistake.
std::string annotated_sgf(const Review& review);

// Whether a node of the main line has a move that SGF allows no variation for: in the root, with a setup or
// with another move. `annotated_sgf` then keeps only the main line and its comments.
bool has_crowded_node(const SgfGame& record);

}  // namespace hayago::review
