// A request, made ready for the threads that search it.
#pragma once

#include "engine/model/cache.hpp"
#include "engine/search/bias.hpp"
#include "engine/search/flight.hpp"
#include "engine/search/request.hpp"
#include "engine/search/settings.hpp"
#include "engine/search/tally.hpp"

namespace hayago {

// How a search is fed to the devices.
struct Pace {
  BackendLimits limits;  // Of each.
  int devices = 1;
  int all_flights = 1;  // That they are given at once.
  int own_flights = 1;  // That the search may be in at once.
};

struct SearchPlan {
  SearchPlan() = default;
  SearchPlan(SearchRequest asked, const SearchSettings& search_settings, const Model& search_model,
             const Pace& search_pace);

  BoardSize size() const { return request.position.size; }
  bool occurred_in_game(std::uint64_t hash) const;
  bool repeats_position(Move root_move) const;
  bool has_bans_at(std::size_t depth) const;
  bool bans(Color color, Move move, std::size_t depth) const;
  double temperature_at(std::size_t depth) const;

  // Whether a search's flight of this number, from 0, takes playouts along.
  bool has_playouts(std::uint64_t flight) const;
  // What a leaf of such a flight asks for, below a node whose result has this spread.
  int playouts_at(double spread) const;
  // For the moves of a node that has this total.
  Blend blend_for(const Tally& total) const;
  // What the search strives for: winning, and a little for the margin.
  double utility(const Estimate& estimate) const {
    return estimate.win_rate + point_value * estimate.area_lead;
  }

  // Of a tree that has so many visits, with so many of them pending.
  Load next_load(std::uint64_t tree_visits, int pending) const;

  SearchRequest request;  // With its history sorted, and its limit on playouts also made one on visits.
  SearchSettings settings;
  const Model* model = nullptr;
  // These two may stay null.
  EvaluationCache* cache = nullptr;
  BiasTable* bias = nullptr;
  Pace pace;
  PlayoutRoot root;
  std::vector<Move> move_at;  // By Point::index, and then the pass.
  FlightShape shape;
  Load room;                                           // Of one flight.
  int most_pending = std::numeric_limits<int>::max();  // Visits.
  double filled = 0;  // The share of the points that hold stones, a few moves on.

  // The tuning, with the model's choices in place of what it leaves open.
  ModelTraits traits;
  double first_play = 0;
  double virtual_loss = 0;
  double in_flight = 0;
  double caution = 0;
  double flights_with_playouts = 1;  // Their share.
  double point_value = 0;            // In win rate.
  // Without a value, a visit tells more the more playouts it has, though those of one leaf are alike.
  double visit_worth = 1;
};

}  // namespace hayago
