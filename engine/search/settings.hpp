// What an evaluator and a search are set up with, and how a cap on the memory is shared out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/backends.hpp"
#include "kernels/playout/job.hpp"

namespace hayago {

enum class BackendChoice : std::uint8_t { kAuto, kCuda, kCpu };

// Players that agree on these can share an evaluator.
struct EvaluatorOptions {
  BackendChoice backend = BackendChoice::kAuto;
  std::vector<int> devices{0};  // Empty for all.
  std::string weights;          // A file; empty for the embedded weights.
  std::string network;          // A file; empty for the embedded network.
  NetworkKernel network_kernel = NetworkKernel::kFastest;

  friend bool operator==(const EvaluatorOptions&, const EvaluatorOptions&) = default;
};

enum class PriorSource : std::uint8_t { kAuto, kPatterns, kNetwork };

// The numbers that shape the tree. What is empty is chosen to suit the model: see SearchPlan.
struct SearchTuning {
  std::optional<double> value_weight;       // A fixed share for the model's value. 1 runs no playouts.
  std::optional<double> exploration;        // Weight of the prior in PUCT.
  std::optional<double> prior_temperature;  // Above 1 flattens the prior.
  std::optional<double> first_play;         // How far below its node an untried move is taken to be.
  std::optional<double> virtual_loss;       // 1 counts a pending visit as lost, 0 as no news.
  std::optional<double> in_flight;          // The share of the tree that may be pending. 0 is one visit.
  std::optional<double> caution;            // Taken off a move of one visit, when the best is chosen.
  std::optional<double> bias_share;         // Of the errors in like positions, that corrects a leaf.
  double widening = 2;                      // A node searches this many moves times the root of its visits.
  double score_weight = 0.08;               // Win rate that a lead of one board's width is worth.
  // For a model without a value.
  double rave_equivalence = 300;        // The most visits that a move's AMAF record is worth.
  std::optional<double> expand_visits;  // What a leaf must be worth before it becomes a node.

  friend bool operator==(const SearchTuning&, const SearchTuning&) = default;
};

// For those who draw moves from the policy or train it. They need it as the network gave it, and go by
// points. The search is broad, since a policy learns only of the moves that are tried.
inline constexpr SearchTuning kPlainNetwork{
    .value_weight = 1, .exploration = 0.55, .prior_temperature = 1, .first_play = 0.06, .score_weight = 0.16};

struct SearchSettings {
  int threads = 1;        // The most that work on it at once.
  int leaf_playouts = 0;  // 0 lets each leaf choose.
  std::size_t memory_mib = 256;
  std::uint64_t seed = 0;
  PlayoutKind playout_kind = PlayoutKind::kHeavy;
  PriorSource prior = PriorSource::kAuto;
  SearchTuning tuning;

  friend bool operator==(const SearchSettings&, const SearchSettings&) = default;
};

inline constexpr std::size_t kMebibyte = 1 << 20;

// What is left of a cap on the whole process once the devices are open.
inline std::size_t memory_beside_driver(std::size_t memory_mib, std::size_t driver_mib) {
  // Where the cap cannot be kept, a tree that is large enough to play with is worth more than a near miss.
  constexpr std::size_t kLeastMib = 48;
  return std::max(memory_mib - std::min(memory_mib, driver_mib), std::min(memory_mib, kLeastMib));
}

// What that leaves for nodes, after the patterns' tables, the network and the flights.
inline std::size_t node_bytes(std::size_t memory_mib) {
  constexpr std::size_t kReserveMib = 80;
  return memory_mib * kMebibyte - std::min(kReserveMib * kMebibyte, memory_mib * kMebibyte / 2);
}

// The part of that for the network's cache, where there is one.
inline std::size_t cache_bytes(std::size_t bytes_for_nodes) { return bytes_for_nodes / 16; }

}  // namespace hayago
