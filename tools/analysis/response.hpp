// A search's answer, in the fields of KataGo's analysis protocol.
#pragma once

#include "engine/play/analyst.hpp"
#include "engine/search/search.hpp"
#include "tools/analysis/query.hpp"

namespace hayago::analysis {

// Without a search, or before its first leaf, it says that there are no results.
Json describe_turn(const Query& query, int turn, const Analyst& analyst, const Search* search,
                   std::uint64_t leaves_per_visit);

}  // namespace hayago::analysis
