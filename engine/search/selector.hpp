// Shares out a node's visits among its moves: PUCT over a blend of each move's own record and its AMAF
// record.
#pragma once

#include <vector>

#include "engine/search/node.hpp"
#include "engine/search/settings.hpp"

namespace hayago {

struct Share {
  Edge edge;
  int leaves = 0;
};

// One for each thread.
class Selector {
 public:
  Selector(const SearchTuning& tuning, int leaf_playouts, int board_size);

  // What a number of playouts is worth, given that those of one leaf are alike.
  double visits(double playouts) const { return playouts * visits_per_playout_; }

  // Picks `leaves` times, marking each pick as pending, and appends one share for each move picked.
  // The caller holds the node's lock. `expected` stands in for the win rate of a node without results.
  void share_out(Node& node, int leaves, double expected, std::vector<Share>& shares);

 private:
  static constexpr int kMaxPages = kMaxPoints / Node::kPageMoves + 1;
  using PerMove = std::array<float, std::size_t{kMaxPages} * Node::kPageMoves>;

  void appraise(const Node& page, int first, float win_rate, float mean_score);
  float urgency(int index, float prior, float pending) const;

  float exploration_;
  float network_exploration_;
  float inverse_equivalence_;
  float virtual_loss_;
  float score_weight_;
  float leaf_playouts_;
  float visits_per_playout_;

  // The node in hand.
  float curiosity_ = 0;
  std::array<Node*, kMaxPages> pages_{};
  PerMove worth_{};
  PerMove evidence_{};
  PerMove visits_{};
  PerMove urgency_{};
};

}  // namespace hayago
