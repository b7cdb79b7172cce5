// Reads a search's answer out of the tree and the sums over its leaves. Safe while the search runs.
#pragma once

#include "engine/search/leaf_sums.hpp"
#include "engine/search/node.hpp"

namespace hayago {

// Leaves the counts of the run to the caller.
SearchProgress summarize_progress(Node& root, const SearchPlan& plan);
SearchReport summarize(Node& root, const LineSums& sums, const SearchPlan& plan);

}  // namespace hayago
