// What a search is set up with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "kernels/batch.hpp"

namespace hayago {

enum class PriorSource : std::uint8_t { kAuto, kPatterns, kNetwork };

// The numbers that shape the tree. docs/strength.md says how they were chosen.
struct SearchTuning {
  double exploration = 0.45;       // Weight of the prior in PUCT.
  double prior_temperature = 1.0;  // Above 1 flattens the prior.
  double rave_equivalence = 300;   // The most visits that a move's AMAF record is worth.
  double leaf_exponent = 0.5;      // k playouts from one leaf count as k to this power visits.
  double virtual_loss = 0.3;       // 1 counts a pending visit as lost, 0 as no news.
  double expand_visits = 4;        // Visits that a leaf gets before it becomes a node.
  double widening = 2;             // A node searches this many moves times the root of its visits.
  double in_flight = 0.05;         // The share of the tree that may be pending.
  double score_weight = 0.08;      // Win rate that a lead of one board's width is worth.

  double network_visits = 0;         // Visits that earn a node the network's prior. 0 suits the backend.
  double network_trust = 0.95;       // The network's share in that prior. The patterns have the rest.
  double network_exploration = 1.5;  // Takes the place of `exploration` in such a node.
  double network_temperature = 0.7;  // Below 1 sharpens the network's part.

  // A search that has the network's values goes by these and the widening alone.
  std::optional<double> value_weight;  // The network's share in a value. See network_share.
  double value_exploration = 0.55;     // Weight of the prior in PUCT.
  double value_temperature = 1.2;      // Above 1 flattens the prior.
  double value_first_play = 0.06;      // How far below its node an untried move is taken to be.
  double value_in_flight = 0.3;        // The share of the tree that may be pending.
  double value_score_weight = 0.08;    // Win rate that a lead of one board's width is worth.
  double value_caution = 0.45;         // Win rate taken off a move of one visit, when the best is chosen.

  friend bool operator==(const SearchTuning&, const SearchTuning&) = default;
};

// For those who draw moves from the policy or train it. They need it as the network gave it, and go by
// points.
inline constexpr SearchTuning kPlainNetwork{
    .value_weight = 1, .value_temperature = 1, .value_score_weight = 0.16};

struct SearchSettings {
  int threads = 1;        // The most that work on it at once.
  int leaf_playouts = 0;  // 0 picks what suits the backend and the board.
  std::size_t memory_mib = 256;
  std::uint64_t seed = 0;
  PlayoutKind playout_kind = PlayoutKind::kHeavy;
  PriorSource prior = PriorSource::kAuto;
  SearchTuning tuning;

  friend bool operator==(const SearchSettings&, const SearchSettings&) = default;
};

}  // namespace hayago
