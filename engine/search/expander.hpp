// Gives nodes their moves, in the order of the prior.
#pragma once

#include <span>

#include "engine/search/plan.hpp"
#include "engine/search/trail.hpp"
#include "engine/search/tree.hpp"
#include "kernels/network/policy.hpp"

namespace hayago {

// One for each thread.
class Expander {
 public:
  Expander(const SearchPlan& plan, Tree& tree) : plan_(plan), tree_(tree) {}

  // For a leaf, which needs one page of moves.
  Verdict judge(const Query& query, const Evaluation& evaluation);
  void fill(Node& blank, const Query& query, const Verdict& verdict) const;

  // For a node: turns the model's answer into priors and picks the best, with no need of a lock.
  void weigh(const Query& query, const Evaluation& evaluation, int wanted);
  // Gives the node those priors, and whichever of those moves it lacks. Its moves keep their places, since
  // flights point to them.
  void widen(Node& node) const;

 private:
  void apply_bans(const Query& query);
  float prior_of(int place) const { return odds_.by_place[place] * scale_; }
  int move_count() const { return odds_.moves + (odds_.by_place[odds_.pass] > 0 ? 1 : 0); }

  const SearchPlan& plan_;
  Tree& tree_;
  Odds odds_;
  float scale_ = 1;  // From odds to priors.
  std::array<std::uint16_t, kMaxPoints + 1> places_;
  std::span<const std::uint16_t> best_;  // In the array above.
};

}  // namespace hayago
