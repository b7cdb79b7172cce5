// Shares out a node's visits among its moves by PUCT. docs/architecture.md gives the formulas.
#pragma once

#include <vector>

#include "engine/search/node.hpp"
#include "engine/search/plan.hpp"

namespace hayago {

struct Share {
  Edge edge;
  int leaves = 0;
};

// One for each thread.
class Selector {
 public:
  explicit Selector(const SearchPlan& plan);

  // What a number of playouts is worth, given that those of one leaf are alike.
  double visits(double playouts) const { return playouts * visits_per_playout_; }

  // Picks `leaves` times, marking each pick as pending, and appends one share for each move picked.
  // The caller holds the node's lock. `expected` stands in for the win rate of a node without results.
  void share_out(Node& node, int leaves, double expected, std::vector<Share>& shares);

 private:
  static constexpr int kMaxPages = kMaxPoints / Node::kPageMoves + 1;
  using PerMove = std::array<float, std::size_t{kMaxPages} * Node::kPageMoves>;

  void appraise_by_playouts(Node& node, int leaves, double expected);
  void appraise_page_by_playouts(const Node& page, int first, float win_rate, float mean_score);
  void appraise_by_value(Node& node, int leaves);
  float urgency(int index, float prior, float pending) const;

  const SearchPlan& plan_;
  float leaf_playouts_;
  float visits_per_playout_;

  // The node in hand. A move's value is its worth over its evidence, and a pending visit adds `virtual_loss_`
  // to the evidence alone.
  float virtual_loss_ = 0;
  float exploration_ = 0;
  std::array<Node*, kMaxPages> pages_;
  PerMove worth_;
  PerMove evidence_;
  PerMove visits_;
  PerMove urgency_;
};

}  // namespace hayago
