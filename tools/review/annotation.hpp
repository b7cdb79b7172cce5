// A review in words: for a terminal, and in the comments of the game's record.
#pragma once

#include <string>

#include "tools/review/review.hpp"

namespace hayago::review {

// The private property that holds `source`.
inline constexpr std::string_view kSourceProperty = "HYS";

// A line for each player.
std::string summarize(const Review& review);

// The record with all that it held, the figures for each move, and the better line at each mistake.
std::string annotated_sgf(const Review& review, const std::string& source = "");

// Whether the text is just as that function gave it.
bool is_unedited(std::string text);

}  // namespace hayago::review
