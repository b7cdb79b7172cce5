// A review in words: for a terminal, and in the comments of the game's record.
#pragma once

#include <string>

#include "tools/review/review.hpp"

namespace hayago::review {

// A line for each player.
std::string summarize(const Review& review);

// The record with all that it held, the figures for each move, and the better line at each mistake.
std::string annotated_sgf(const Review& review);

// Whether the text is just as that function gave it.
bool is_unedited(std::string text);

}  // namespace hayago::review
