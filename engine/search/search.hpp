// Monte-Carlo tree search. It has no thread, no device and no clock: a scheduler, or a test, takes its leaves
// to a device and brings back the results.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/search/summary.hpp"
#include "engine/search/tree.hpp"

namespace hayago {

struct MovePrior {
  Move move;
  float prior = 0;
};

class Search {
 public:
  Search(std::shared_ptr<const Weights> weights, const SearchSettings& settings,
         std::shared_ptr<NodePool> pool, std::shared_ptr<NetworkCache> cache = nullptr);

  const SearchSettings& settings() const { return settings_; }

  // The next three need a search with nothing in flight.

  // Reuses the tree if the position is the last request's, or follows it by one or two moves.
  void begin(const SearchRequest& request, const Pace& pace);
  void forget_tree();
  // Also empties the cache, and restarts the random streams.
  void reset(std::uint64_t seed);

  // Any number of threads may make the next three calls at once.

  // Adds what `demand` says to the flight, or less. False if there was nothing to add.
  bool gather(Flight& flight, Trail& trail);
  void apply(const Flight& flight, const Trail& trail);
  // Takes the place of `apply` if the results will not come.
  void cancel(const Trail& trail);

  const FlightShape& flight_shape() const { return plan_.shape; }
  Load flight_room() const { return plan_.room; }
  Load demand() const;
  // Whether it has given all the leaves that were asked for.
  bool is_spent() const { return root_ == RootState::kOpen && claimed_leaves_ >= plan_.max_leaves; }
  // Once memory is full it gives no leaves until it has been pruned, with nothing in flight.
  bool needs_pruning() const { return tree_.is_full(); }
  void prune() { tree_.prune(); }

  SearchProgress progress() const;
  SearchReport report() const;
  bool runs_playouts() const { return plan_.runs_playouts(); }
  // The root's moves, without noise. Those that are illegal, banned or not worth searching are left out.
  const std::vector<MovePrior>& priors() const { return priors_; }

 private:
  enum class RootState : std::uint8_t { kNeedsNetwork, kAwaitsNetwork, kOpen };

  bool reuse_tree(const SearchPlan& next);
  int root_width() const;
  void open_root_if_ready();
  void add_root_noise();
  int claim_leaves(int wanted);

  std::shared_ptr<const Weights> weights_;
  SearchSettings settings_;
  std::shared_ptr<NetworkCache> cache_;
  Tree tree_;
  SearchPlan plan_;
  bool has_seen_extra_komi_ = false;
  std::vector<MovePrior> priors_;

  std::atomic<RootState> root_ = RootState::kOpen;
  std::uint64_t reused_leaves_ = 0;
  std::atomic<std::uint64_t> claimed_leaves_ = 0;
  std::atomic<std::uint64_t> finished_leaves_ = 0;
  std::atomic<std::uint64_t> evaluations_ = 0;
  std::atomic<std::uint64_t> next_playout_ = 0;
  mutable std::mutex sums_mutex_;
  LineSums sums_;
};

}  // namespace hayago
