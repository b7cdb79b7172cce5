// Small pieces of text that the match's flags, messages and reports share.
#pragma once

#include <string>
#include <string_view>

#include "tools/match/statistics.hpp"

namespace hayago::match {

std::string count_of(std::size_t count, std::string_view noun);  // "1 game", "2 games".
std::string format_duration(double seconds);                     // "4:05", "1:04:05".
std::string format_tally(const Tally& tally);                    // Wins-losses, and draws if any: "12-7-1".
std::string format_elo(double elo);                              // "+35", "-inf".
std::string format_elo(const Estimate& elo);                     // "+35 (-12 to +82)".
std::string format_win_rate(const Estimate& rate);               // "55.0% (48.1 to 61.7)".

}  // namespace hayago::match
