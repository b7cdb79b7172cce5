// Gives nodes their moves, in the order of the prior.
#pragma once

#include <span>
#include <vector>

#include "engine/search/plan.hpp"
#include "engine/search/request.hpp"
#include "engine/search/trail.hpp"
#include "engine/search/tree.hpp"

namespace hayago {

// Priors must not be negative. Gives the `wanted` best, from the best down, in place of the first. The others
// may be overwritten. The order is total, so a wider call on the same moves carries on where a narrower one
// stops.
std::span<MovePrior> sort_best(std::span<MovePrior> moves, int wanted);

// One for each thread.
class Expander {
 public:
  Expander(const SearchPlan& plan, Tree& tree) : plan_(plan), tree_(tree) {}

  // Turns the model's answer into priors for `widen`, with no need of a lock.
  void weigh(const Query& query, const Evaluation& evaluation);
  // Gives the node those priors, and whichever of the `wanted` best moves it lacks. Its moves keep their
  // places, since flights point to them.
  void widen(Node& node, int wanted);

 private:
  void append(Node& node, std::span<const MovePrior> moves) const;
  int index_of(Move move) const;

  const SearchPlan& plan_;
  Tree& tree_;
  std::uint64_t hash_ = 0;
  std::vector<MovePrior> moves_;  // Those worth searching, in no order.
};

}  // namespace hayago
