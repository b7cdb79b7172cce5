// Gives nodes their moves, in the order of the prior.
#pragma once

#include <span>
#include <vector>

#include "engine/search/plan.hpp"
#include "engine/search/ranking.hpp"
#include "engine/search/trail.hpp"
#include "engine/search/tree.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago {

// One for each thread.
class Expander {
 public:
  Expander(const SearchPlan& plan, Tree& tree) : plan_(plan), tree_(tree) {}

  // For a node that the network has not seen. Adds the patterns' next moves until the node has `wanted`, has
  // them all, or memory runs out. Sets the node's hash.
  void widen(Node& node, int wanted, std::span<const Move> path);

  // Prepares `revise`, with no need of the node's lock.
  void weigh_answer(const Query& query, const NetworkOutput& output);
  // Gives the node those priors, and whichever of the `wanted` best moves it lacks. Its moves keep their
  // places, since flights point to them.
  void revise(Node& node, int wanted);

 private:
  // These fill `ranked_` with the moves worth searching, in no order. The pass, if any, is last.
  void weigh_by_patterns(std::span<const Move> path);
  void weigh_by_network(const Query& query, const NetworkOutput& output);
  void blend_in_network(const Query& query, const NetworkOutput& output);
  void add_pass(float prior, float others, const Position& position, std::size_t depth);

  void append(Node& node, std::span<const RankedMove> moves) const;
  int index_of(Move move) const;

  const SearchPlan& plan_;
  Tree& tree_;
  std::uint64_t hash_ = 0;
  std::vector<RankedMove> ranked_;
};

}  // namespace hayago
