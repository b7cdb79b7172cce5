// Elo ratings of many players from all their games together.
#pragma once

#include <optional>
#include <vector>

#include "tools/match/statistics.hpp"

namespace hayago::match {

// crosstable[a][b] holds a's games against b.
using Crosstable = std::vector<std::vector<Tally>>;

// The Bradley-Terry maximum-likelihood ratings, with `anchor` at 0. A player whom no chain of games links to
// the anchor has none. A pairing that one side swept counts one more game, a draw, to keep ratings finite.
std::vector<std::optional<Estimate>> fit_ratings(const Crosstable& crosstable, int anchor);

}  // namespace hayago::match
