// Fills a batch with leaves. It locks each node once, however many of the leaves lie below it.
#pragma once

#include "engine/search/consultant.hpp"
#include "engine/search/expander.hpp"
#include "engine/search/selector.hpp"
#include "engine/search/trail.hpp"
#include "kernels/batch.hpp"

namespace hayago {

// One for each thread.
class Descent {
 public:
  // Without a consultant, every prior is the policy's.
  Descent(Tree& tree, const SearchRoot& root, const Weights& weights, const SearchTuning& tuning,
          int leaf_playouts, Consultant* consultant);

  // The root must have its moves.
  void gather(std::span<Leaf> leaves, Trail& trail);

 private:
  // False, with nothing gathered, if the node's position repeats an earlier one.
  bool visit_node(int step, int leaves, double expected);
  Step plan_step(const Share& share);
  void take_step(int step, int leaves, Node& parent, double expected);
  void widen_if_due(Node& node);
  bool repeats_position(const Node& node) const;
  bool ends_path(Move move) const;
  std::span<const Move> path() const { return cursor_.moves(); }

  Tree& tree_;
  const SearchRoot& root_;
  SearchTuning tuning_;
  int leaf_playouts_;
  Consultant* consultant_;
  Expander expander_;
  Selector selector_;

  // The batch in hand.
  std::span<Leaf> leaves_;
  int leaves_filled_ = 0;
  Trail* trail_ = nullptr;
  Leaf cursor_;
  std::vector<std::uint64_t> hashes_;  // Of the nodes on the cursor's path.
  std::vector<Share> shares_;
};

}  // namespace hayago
