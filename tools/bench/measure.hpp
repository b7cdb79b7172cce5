// The bench's measurements: playouts alone, the network alone, the whole search, and its signature.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/search/evaluator.hpp"
#include "engine/search/request.hpp"
#include "engine/search/settings.hpp"

namespace hayago::bench {

struct Task {
  Position position;
  SearchSettings settings;
  double komi = 0;
  bool collect_amaf = true;
  int searches = 1;  // At once.
  // It ends at whichever limit comes first.
  double seconds = 0;
  std::uint64_t playouts = 0;
  std::uint64_t visits = 0;
};

struct Measurement {
  std::uint64_t playouts = 0;
  double seconds = 0;
  std::optional<double> joules;
  // Of the search.
  std::uint64_t visits = 0;
  std::uint64_t evaluations = 0;
  std::optional<double> bytes_per_search;  // Of several, beyond their nodes.
  // Of playouts alone.
  double mean_moves = 0;
  double black_win_rate = 0;
  std::uint32_t checksum = 0;

  double per_second(std::uint64_t count) const { return static_cast<double>(count) / seconds; }
  // Of a search's visits, or else of the playouts.
  double rate() const { return per_second(visits > 0 ? visits : playouts); }
};

// The threads that measure_playouts runs when it may have so many. A GPU needs only a few to feed it.
int playout_threads(const BackendInfo& backend, int threads);

Measurement measure_playouts(const std::shared_ptr<Evaluator>& evaluator, const Task& task);
Measurement measure_search(const std::shared_ptr<Evaluator>& evaluator, const Task& task);

// The position after so many moves of one fixed heavy playout. Throws UsageError if it is over by then.
Position position_after_moves(const Weights& weights, BoardSize size, int moves);

struct InferenceRow {
  BackendInfo backend;
  BoardSize size;
  int threads = 0;
  std::uint64_t positions = 0;
  double seconds = 0;

  double rate() const { return static_cast<double>(positions) / seconds; }
};

// Evaluates the task's position over and over, for its seconds.
InferenceRow measure_inference(Evaluator& evaluator, const Task& task);

// One number that changes whenever the search or the playouts behave differently. It comes from searches on
// one CPU thread with fixed seeds, with and without the network. The network's sums depend on the processor's
// vector width, so the number holds for x86-64 with AVX2.
std::uint32_t signature();

}  // namespace hayago::bench
