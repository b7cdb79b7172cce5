// Finds a flight's leaves. It locks each node once, however many of the leaves lie below it.
#pragma once

#include "engine/search/expander.hpp"
#include "engine/search/selector.hpp"

namespace hayago {

class Descent {
 public:
  // It may add `spare_positions` to the flight for the priors of nodes, besides those for its leaves' values.
  Descent(const SearchPlan& plan, Tree& tree, Flight& flight, Trail& trail, int spare_positions);

  // Asks the network for the root's priors and its `wanted` best moves.
  void ask_for_root(int wanted);
  // The root must have its moves. Where positions are on their way to the network, it may find fewer leaves.
  void gather(int leaves);

 private:
  // False, with nothing gathered, if the node's position repeats an earlier one.
  bool visit_node(int step, double expected);
  Step plan_step(const Share& share);
  Step plan_step_to_network(const Share& share) const;
  void take_step(int step, Node& parent, double expected);
  void widen_if_due(Node& node);
  void ask_for_priors(Node& node, int wanted);
  // False if the leaf repeats an earlier position.
  bool ask_for_value(Step& step);
  Symmetry draw_symmetry(std::uint64_t hash, int turn) const;
  void encode(Query& query);
  void look_up(Query& query);
  bool repeats_position(std::uint64_t hash) const;
  bool ends_path(Move move, std::size_t depth) const;
  std::span<const Move> path() const { return cursor_.moves(); }

  const SearchPlan& plan_;
  Tree& tree_;
  Flight& flight_;
  Trail& trail_;
  int spare_positions_;
  Expander expander_;
  Selector selector_;

  Leaf cursor_;
  std::array<std::uint64_t, kMaxPathLength> hashes_;  // Of the nodes on the cursor's path.
  std::vector<Share> shares_;
};

}  // namespace hayago
