// Which of a search's moves are worth showing, and how far to trust them.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "engine/search/request.hpp"

namespace hayago {

struct MoveCount {
  std::size_t min = 0;
  std::size_t max = std::numeric_limits<std::size_t>::max();
};

// The candidates whose win rates mean something, best first. Sabaki graphs the highest win rate that it is
// sent, however few playouts are behind it.
std::vector<Candidate> reliable_candidates(const SearchReport& report, MoveCount count);

// Of the win rate, at 95%. The playouts of one leaf are alike, and count as one.
double lower_confidence_bound(const Candidate& candidate, const SearchReport& report);

}  // namespace hayago
