// The report's pictures, as inline SVG. Their colours come from its style sheet.
#pragma once

#include <string>

#include "tools/match/summary.hpp"

namespace hayago::match {

// An HTML table with a name, an interval and its figures in each row.
std::string draw_ratings(const Standings& standings, const std::vector<Rating>& ratings);
std::string draw_board(const std::vector<std::string>& rows);
// A line for each player who gave win rates, or one for the referee's.
std::string draw_win_rates(const GameRecord& game, Color first_mover);

}  // namespace hayago::match
