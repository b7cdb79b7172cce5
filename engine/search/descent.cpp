#include "engine/search/descent.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>

namespace hayago {
namespace {

// The visits that found no leaf stay pending, and steer the next descent elsewhere.
constexpr int kMaxDescents = 3;

}  // namespace

Descent::Descent(const SearchPlan& plan, Tree& tree, Flight& flight, Trail& trail, int spare_positions)
    : plan_(plan),
      tree_(tree),
      flight_(flight),
      trail_(trail),
      spare_positions_(spare_positions),
      expander_(plan, tree),
      selector_(plan) {}

void Descent::ask_for_root(int wanted) {
  ask_for_priors(tree_.root(), wanted);
  encode(trail_.queries.back());
}

void Descent::gather(int leaves) {
  for (int descent = 0; descent < kMaxDescents && std::ssize(trail_.leaves) < leaves; ++descent) {
    trail_.descents.push_back(static_cast<int>(trail_.steps.size()));
    trail_.steps.push_back(
        {.visits = leaves - static_cast<int>(trail_.leaves.size()), .node = &tree_.root()});
    visit_node(trail_.descents.back(), 0.5);
  }
  // These were asked under their nodes' locks, where there is no time to encode them.
  for (Query& query : trail_.queries) {
    if (query.node != nullptr) encode(query);
  }
}

bool Descent::visit_node(int step, double expected) {
  std::vector<Step>& steps = trail_.steps;
  Node& node = *steps[step].node;
  const auto first_step = static_cast<int>(steps.size());
  {
    const std::scoped_lock guard(node.lock);
    widen_if_due(node);
    if (node.total.playouts == 0 && repeats_position(node.hash)) return false;
    shares_.clear();
    selector_.share_out(node, steps[step].visits - steps[step].leaf_count, expected, shares_);
    for (const Share& share : shares_)
      steps.push_back(plan_.mode == SearchMode::kValue ? plan_step_to_network(share) : plan_step(share));
    if (node.total.playouts > 0) expected = node.total.mix(0).win_rate;
    hashes_[cursor_.length] = node.hash;
    steps[step].node_playouts = node.total.playouts;
  }

  const int step_count = static_cast<int>(steps.size()) - first_step;
  steps[step].first_step = first_step;
  steps[step].step_count = step_count;
  for (int i = 0; i < step_count; ++i) take_step(first_step + i, node, 1 - expected);
  return true;
}

// Decides, under the parent's lock, how many leaves stop at the move and whether the rest go into a node.
Step Descent::plan_step(const Share& share) {
  const Edge edge = share.edge;
  if (edge.child() != nullptr) return {.edge = edge, .visits = share.leaves, .node = edge.child()};

  const int leaf_playouts = plan_.leaf_playouts();
  const double earlier_leaves = (edge.tally().playouts + edge.pending()) / leaf_playouts - share.leaves;
  const double missing =
      std::ceil(plan_.tuning.expand_visits / selector_.visits(leaf_playouts) - earlier_leaves);
  if (missing < share.leaves && !ends_path(edge.move(), cursor_.length)) edge.child() = tree_.allocate();
  const int stopping = edge.child() == nullptr ? share.leaves : static_cast<int>(std::max(missing, 0.0));
  return {.edge = edge, .visits = share.leaves, .leaf_count = stopping, .node = edge.child()};
}

// A position goes to the network once, and gets its node when the answer is there.
Step Descent::plan_step_to_network(const Share& share) const {
  const Edge edge = share.edge;
  Step step{.edge = edge, .visits = share.leaves, .node = edge.child()};
  if (step.node != nullptr) return step;
  if (ends_path(edge.move(), cursor_.length) || edge.is_banned()) {
    step.leaf_count = share.leaves;
  } else if (edge.pending() == static_cast<float>(share.leaves * plan_.leaf_playouts())) {
    step.leaf_count = 1;
  }
  return step;
}

void Descent::take_step(int step, Node& parent, double expected) {
  std::vector<Step>& steps = trail_.steps;
  const Edge edge = steps[step].edge;
  cursor_.path[cursor_.length++] = edge.move();
  bool is_new = true;
  if (steps[step].node != nullptr) {
    is_new = visit_node(step, expected);
    if (!is_new) steps[step] = {.edge = edge, .visits = steps[step].visits, .leaf_count = steps[step].visits};
  } else if (plan_.mode == SearchMode::kValue && steps[step].leaf_count > 0) {
    is_new = ask_for_value(steps[step]);
  }
  if (!is_new) {
    const std::scoped_lock guard(parent.lock);
    edge.prior() = Node::kBanned;
  }
  steps[step].first_leaf = static_cast<int>(trail_.leaves.size());
  trail_.leaves.insert(trail_.leaves.end(), steps[step].leaf_count, cursor_);
  --cursor_.length;
}

// Finding the moves again costs microseconds, or an evaluation, so the width doubles each time.
void Descent::widen_if_due(Node& node) {
  const double visits = selector_.visits(node.total.playouts);
  if (!node.has_all_moves && node.move_count <= plan_.tuning.widening * std::sqrt(visits)) {
    const int wanted = std::max(2 * node.move_count, Node::kPageMoves);
    if (node.evaluations == 0) {
      expander_.widen(node, wanted, path());
    } else {
      ask_for_priors(node, wanted);
    }
  }
  if (plan_.mode == SearchMode::kPolicy && node.evaluations == 0 && visits >= plan_.tuning.network_visits)
    ask_for_priors(node, node.move_count);
}

// With no room in this flight nothing happens, and the node's next visit asks again.
void Descent::ask_for_priors(Node& node, int wanted) {
  if (node.awaits_network || spare_positions_ == 0) return;
  --spare_positions_;
  // A node that returns is seen from another side.
  trail_.queries.push_back({cursor_, &node, wanted, draw_symmetry(node.hash, node.evaluations)});
  node.awaits_network = true;
}

bool Descent::ask_for_value(Step& step) {
  const Move move = path().back();
  const std::size_t depth = cursor_.length - 1;
  const auto turn = static_cast<int>(std::bit_cast<std::uint16_t>(move) * 0x9e3779b1U >> 24);
  step.query = static_cast<int>(trail_.queries.size());
  Query& query =
      trail_.queries.emplace_back(Query{.path = cursor_, .symmetry = draw_symmetry(hashes_[depth], turn)});
  encode(query);
  if (plan_.cache != nullptr) look_up(query);
  if (repeats_position(hash_stones(query.encoded.position))) return false;
  if (!ends_path(move, depth)) query.wanted = Node::kPageMoves;
  return true;
}

Symmetry Descent::draw_symmetry(std::uint64_t hash, int turn) const {
  // The hash's high half is its well-mixed one.
  return {static_cast<int>(((hash >> 32) + plan_.seed + turn) % Symmetry::kCount)};
}

void Descent::encode(Query& query) {
  query.place = flight_.add_position();
  query.encoded = encode_input(plan_.root.start, plan_.request.terms(), plan_.request.recent_moves,
                               query.path.moves(), query.symmetry, flight_.input(query.place));
}

// The query must be the last that was encoded.
void Descent::look_up(Query& query) {
  query.cache_key = NetworkCache::key_of(query.encoded.position, plan_.request.terms());
  query.cached = plan_.cache->find(query.cache_key);
  if (!query.cached) return;
  query.symmetry = query.cached->symmetry;
  flight_.drop_last_position();
}

bool Descent::repeats_position(std::uint64_t hash) const {
  if (path().empty() || path().back().is_pass()) return false;
  return std::count(hashes_.begin(), hashes_.begin() + cursor_.length, hash) > 0 ||
         plan_.occurred_in_game(hash);
}

// Whether the move, after so many of the cursor's, leaves nothing to search.
bool Descent::ends_path(Move move, std::size_t depth) const {
  const bool after_pass = depth == 0 ? plan_.request.position.passes > 0 : path()[depth - 1].is_pass();
  return (move.is_pass() && after_pass) || depth + 1 == kMaxPathLength;
}

}  // namespace hayago
