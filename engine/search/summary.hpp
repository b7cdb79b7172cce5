// Reads a search's answer out of the tree and the playouts' totals. Safe while the search runs.
#pragma once

#include <mutex>
#include <vector>

#include "engine/search/node.hpp"
#include "engine/search/request.hpp"
#include "kernels/batch.hpp"

namespace hayago {

// What one run's playouts say about the final position, whichever leaf they came from.
class PlayoutTotals {
 public:
  void reset(const SearchRequest& request);
  void add(const Batch& batch, int leaf_count, int leaf_playouts);

  void describe(SearchProgress& progress) const;
  void describe(SearchReport& report, Color mover) const;

 private:
  mutable std::mutex mutex_;
  std::uint64_t leaves_ = 0;
  std::uint64_t playouts_ = 0;
  double score_ = 0;
  double score_squared_ = 0;
  std::vector<std::int64_t> black_lead_;  // By point: the playouts that Black owned it in, less White's.
};

SearchProgress summarize_progress(Node& root, const PlayoutTotals& totals);
SearchReport summarize(Node& root, const PlayoutTotals& totals, const SearchRequest& request);

}  // namespace hayago
