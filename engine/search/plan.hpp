// A request, made ready for the threads that search it.
#pragma once

#include "engine/model/cache.hpp"
#include "engine/search/flight.hpp"
#include "engine/search/node.hpp"
#include "engine/search/request.hpp"
#include "engine/search/settings.hpp"
#include "kernels/playout/weights/weights.hpp"

namespace hayago {

enum class SearchMode : std::uint8_t {
  kPatterns,  // Playouts give the values, and patterns the priors.
  kPolicy,    // The network replaces the priors of nodes that have earned it.
  kValue,     // Every leaf goes to the network, for its value and its priors.
};

SearchMode search_mode(const SearchSettings& settings, const Weights& weights, int board_size);

// In the values of a search that has the network's. The playouts have the rest.
double network_share(const SearchSettings& settings, std::uint64_t max_playouts);

// How a search is fed to the devices.
struct Pace {
  BackendLimits limits;  // Of all of them together.
  int all_flights = 1;   // That they are given at once.
  int own_flights = 1;   // That the search may be in at once.
};

struct SearchPlan {
  SearchPlan() = default;
  SearchPlan(SearchRequest asked, const SearchSettings& settings, const Weights& search_weights,
             const Pace& search_pace);

  bool occurred_in_game(std::uint64_t hash) const;
  bool repeats_position(Move root_move) const;
  bool bans(Color color, Move move, std::size_t depth) const;

  int size() const { return request.position.size; }
  int leaf_playouts() const { return shape.leaf_playouts; }
  // Without them, a leaf counts as one playout that agrees with the network.
  bool runs_playouts() const { return network_weight < 1; }
  // What a search with the network's values strives for: winning, and a little for the margin.
  double utility(const Estimate& estimate) const {
    return estimate.win_rate + point_value * estimate.area_lead;
  }

  // Of a tree that has so many leaves, with so many of them pending.
  Load next_load(std::uint64_t tree_leaves, int pending) const;

  SearchRequest request;  // With its history sorted.
  const Weights* weights = nullptr;
  NetworkCache* cache = nullptr;  // May stay null.
  SearchTuning tuning;
  std::uint64_t seed = 0;
  SearchMode mode = SearchMode::kPatterns;
  double network_weight = 0;
  Pace pace;
  PlayoutRoot root;
  FlightShape shape;
  Load room;  // Of one flight.
  std::uint64_t max_leaves = 0;
  double point_value = 0;  // In win rate.
};

}  // namespace hayago
