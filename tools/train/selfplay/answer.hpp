// A finished search as self-play sees it, and what games and scouts both read from one.
#pragma once

#include "tools/train/selfplay/openings.hpp"
#include "tools/train/selfplay/record.hpp"

namespace hayago::selfplay {

struct Answer {
  SearchReport report;
  std::vector<MovePrior> priors;

  OwnershipMap ownership_for_black(Color mover) const;
};

inline constexpr double kRoughTemperature = 1.0;
Move draw_move(const std::vector<MovePrior>& policy, double temperature, Random& random);

// The mean of its magnitude.
double certainty(const OwnershipMap& ownership);
inline constexpr double kSettledCertainty = 0.94;

// The sum of the squared changes, or 0 if the first is empty.
double swing(const OwnershipMap& before, const OwnershipMap& after);

// Asks a search by playouts alone who owns what.
SearchRequest as_count(SearchRequest request);
// Playouts kill a living group now and then, so a clear majority of them counts as certainty.
OwnershipMap by_majority(OwnershipMap by_playouts);

}  // namespace hayago::selfplay
