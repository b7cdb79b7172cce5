// Monte-Carlo tree search. It has no thread, no device and no clock: a scheduler, or a test, takes its leaves
// to a device and brings back the results.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/search/descent.hpp"
#include "engine/search/summary.hpp"
#include "engine/search/tree.hpp"

namespace hayago {

class Search {
 public:
  Search(const SearchSettings& settings, std::shared_ptr<NodePool> pool,
         std::shared_ptr<EvaluationCache> cache = nullptr);

  const SearchSettings& settings() const { return settings_; }

  // The next three need a search with nothing in flight, playouts included.

  // Reuses the tree if the position is the last request's, or follows it by one or two moves.
  void begin(const SearchRequest& request, const Model& model, const Pace& pace);
  void forget_tree();
  // Also empties the cache, and restarts the random streams.
  void reset(std::uint64_t seed);

  // Any number of threads may make the next two calls at once.

  // Fills the trail's cargo with what `demand` says, or what fits. False if there was nothing to send.
  bool gather(Load room, Trail& trail);
  // The visits must come back, or else the tree be forgotten. With a model that has a value, their playouts
  // may come back later, or never.
  void apply(const Trail& trail, Arrival arrival = {});

  const SearchPlan& plan() const { return plan_; }
  Load demand() const;
  // Whether it has given all the visits or playouts that were asked for.
  bool is_spent() const { return root_ == RootState::kOpen && (visits_.is_spent() || playouts_.is_spent()); }
  // Once memory is full it gives no leaves until it has been pruned, with nothing in flight.
  bool needs_pruning() const { return tree_.is_full(); }
  void prune() { tree_.prune(); }

  SearchProgress progress() const;
  SearchReport report() const;

  // The root's moves, without noise. Those that are illegal, banned or not worth searching are left out.
  const std::vector<MovePrior>& priors() const { return priors_; }
  // The model's own word on the root, once it has come. A root that is not widened may go without.
  const Evaluation& root_evaluation() const { return root_evaluation_; }

 private:
  enum class RootState : std::uint8_t { kNeedsModel, kAwaitsModel, kOpen };

  bool reuse_tree(const SearchPlan& next);
  void open_root();
  void add_root_noise();
  void withdraw(const Trail& trail);

  SearchSettings settings_;
  std::shared_ptr<EvaluationCache> cache_;
  Tree tree_;
  BiasTable bias_;  // It lasts as long as the tree.
  SearchPlan plan_;
  bool has_seen_extra_komi_ = false;
  std::vector<MovePrior> priors_;
  Evaluation root_evaluation_;

  std::atomic<RootState> root_ = RootState::kOpen;
  std::uint64_t reused_visits_ = 0;
  Quota visits_;
  Quota playouts_;  // Taken from only if it is limited.
  std::atomic<std::uint64_t> finished_visits_ = 0;
  std::atomic<std::uint64_t> finished_playouts_ = 0;
  std::atomic<std::uint64_t> evaluations_ = 0;
  std::atomic<std::uint64_t> flights_ = 0;
  std::atomic<std::uint64_t> next_playout_ = 0;
  mutable std::mutex sums_mutex_;
  LineSums sums_;
};

}  // namespace hayago
