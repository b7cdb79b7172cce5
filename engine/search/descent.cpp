#include "engine/search/descent.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace hayago {

Descent::Descent(Tree& tree, const SearchRoot& root, const Weights& weights, const SearchTuning& tuning,
                 int leaf_playouts, Consultant* consultant)
    : tree_(tree),
      root_(root),
      tuning_(tuning),
      leaf_playouts_(leaf_playouts),
      consultant_(consultant),
      expander_(weights, tuning),
      selector_(tuning, leaf_playouts, root.request.position.size) {}

void Descent::gather(std::span<Leaf> leaves, Trail& trail) {
  leaves_ = leaves;
  leaves_filled_ = 0;
  trail_ = &trail;
  trail.assign(1, Step{.node = &tree_.root()});
  visit_node(0, static_cast<int>(leaves.size()), 0.5);
}

bool Descent::visit_node(int step, int leaves, double expected) {
  Trail& trail = *trail_;
  Node& node = *trail[step].node;
  const auto first_share = shares_.size();
  const auto first_step = static_cast<int>(trail.size());
  {
    const std::scoped_lock guard(node.lock);
    widen_if_due(node);
    if (node.total.playouts == 0 && repeats_position(node)) return false;
    selector_.share_out(node, leaves, expected, shares_);
    for (auto i = first_share; i < shares_.size(); ++i) trail.push_back(plan_step(shares_[i]));
    if (node.total.playouts > 0) expected = node.total.win_rate();
    hashes_.push_back(node.hash);
  }

  const int step_count = static_cast<int>(trail.size()) - first_step;
  trail[step].first_step = first_step;
  trail[step].step_count = step_count;
  for (int i = 0; i < step_count; ++i)
    take_step(first_step + i, shares_[first_share + i].leaves, node, 1 - expected);
  shares_.resize(first_share);
  hashes_.pop_back();
  return true;
}

// Decides, under the parent's lock, how many leaves stop at the move and whether the rest go into a node.
Step Descent::plan_step(const Share& share) {
  const Edge edge = share.edge;
  if (edge.child() != nullptr) return {.edge = edge, .node = edge.child()};

  const double earlier_leaves = (edge.tally().playouts + edge.pending()) / leaf_playouts_ - share.leaves;
  const double missing = std::ceil(tuning_.expand_visits / selector_.visits(leaf_playouts_) - earlier_leaves);
  if (missing < share.leaves && !ends_path(edge.move())) edge.child() = tree_.allocate();
  if (edge.child() == nullptr) return {.edge = edge, .leaf_count = share.leaves};
  return {.edge = edge, .leaf_count = static_cast<int>(std::max(missing, 0.0)), .node = edge.child()};
}

void Descent::take_step(int step, int leaves, Node& parent, double expected) {
  Trail& trail = *trail_;
  const Edge edge = trail[step].edge;
  cursor_.path[cursor_.length++] = edge.move();
  if (trail[step].node != nullptr && !visit_node(step, leaves - trail[step].leaf_count, expected)) {
    trail[step] = {.edge = edge, .leaf_count = leaves};
    const std::scoped_lock guard(parent.lock);
    edge.prior() = Node::kBanned;
  }
  trail[step].first_leaf = leaves_filled_;
  std::fill_n(leaves_.begin() + leaves_filled_, trail[step].leaf_count, cursor_);
  leaves_filled_ += trail[step].leaf_count;
  --cursor_.length;
}

// Finding the moves again costs microseconds, or an evaluation, so the width doubles each time.
void Descent::widen_if_due(Node& node) {
  const double visits = selector_.visits(node.total.playouts);
  if (!node.has_all_moves && node.move_count <= tuning_.widening * std::sqrt(visits)) {
    const int wanted = std::max(2 * node.move_count, Node::kPageMoves);
    if (node.evaluations == 0) {
      expander_.widen(node, wanted, root_, path(), tree_);
    } else {
      consultant_->ask(node, path(), wanted);
    }
  }
  if (consultant_ != nullptr && node.evaluations == 0 && visits >= tuning_.network_visits)
    consultant_->ask(node, path(), node.move_count);
}

bool Descent::repeats_position(const Node& node) const {
  if (path().empty() || path().back().is_pass()) return false;
  return std::ranges::count(hashes_, node.hash) > 0 || root_.occurred_in_game(node.hash);
}

bool Descent::ends_path(Move move) const {
  const bool after_pass = path().empty() ? root_.request.position.passes > 0 : path().back().is_pass();
  return (move.is_pass() && after_pass) || cursor_.length + 1 == kMaxPathLength;
}

}  // namespace hayago
