// The bench's two measurements: playouts alone, and the whole search.
#pragma once

#include <cstdint>
#include <functional>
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

}  // namespace hayago::bench
