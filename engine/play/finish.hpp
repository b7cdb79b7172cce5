// Estimates the territory count of a record that stops before the game is over.
#pragma once

#include <functional>

#include "engine/life/estimator.hpp"
#include "engine/search/request.hpp"

namespace hayago {

// The network must have a value.
using AskNetwork = std::function<Evaluation(const SearchRequest&, Symmetry)>;

// Black's lead: the middle one of the board's count, the network's estimate, and the count once the network
// has played what is left. Each goes wrong in its own way, and seldom two at once.
double estimate_score(const Game& game, StatusEstimator& estimator, const AskNetwork& ask);

}  // namespace hayago
