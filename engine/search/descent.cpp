#include "engine/search/descent.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>

#include "kernels/playout/heavy/move_list.hpp"

namespace hayago {
namespace {

// The visits that found no leaf stay pending, and steer the next descent elsewhere.
constexpr int kMaxDescents = 3;

}  // namespace

int Quota::take(int wanted) {
  for (std::uint64_t taken = taken_;;) {
    const std::uint64_t granted = std::min<std::uint64_t>(wanted, limit_ - taken);
    if (taken_.compare_exchange_weak(taken, taken + granted)) return static_cast<int>(granted);
  }
}

void Descent::ask_for_root(int wanted) {
  const std::scoped_lock guard(root_.lock);
  pose(trail_.queries.emplace_back(
      Query{cursor_, &root_, wanted, draw_symmetry(root_.hash, root_.evaluations)}));
}

void Descent::gather(int visits, bool with_playouts) {
  with_playouts_ = with_playouts;
  for (int descent = 0; descent < kMaxDescents && trail_.visits < visits; ++descent) {
    trail_.descents.push_back(static_cast<int>(trail_.steps.size()));
    trail_.steps.push_back({.pending = visits - trail_.visits, .node = &root_});
    visit_node(trail_.descents.back());
  }
  // These were asked under their nodes' locks, where there is no time to set up a position.
  for (Query& query : trail_.queries) {
    if (query.node != nullptr) pose(query);
  }
}

void Descent::visit_node(int step) {
  std::vector<Step>& steps = trail_.steps;
  Node& node = *steps[step].node;
  const auto first_step = static_cast<int>(steps.size());
  {
    const std::scoped_lock guard(node.lock);
    // More moves cost an evaluation, so the width doubles each time.
    const double width = plan_.settings.tuning.widening * std::sqrt(node.total.visits() * plan_.visit_worth);
    if (!node.has_all_moves && node.move_count <= width) ask_for_moves(node, 2 * node.move_count);
    shares_.clear();
    selector_.share_out(node, steps[step].pending, shares_);
    for (const Share& share : shares_) steps.push_back(plan_step(share));
    hashes_[cursor_.length] = node.hash;
    steps[step].node_visits = node.total.visits();
  }

  const int step_count = static_cast<int>(steps.size()) - first_step;
  steps[step].first_step = first_step;
  steps[step].step_count = step_count;
  for (int i = 0; i < step_count; ++i) take_step(first_step + i, node);
}

// Decides, under the parent's lock, what becomes of a move's visits. A position goes to the model once, and
// gets its node when the answer is there. Meanwhile more visits could only repeat the model's value, whereas
// playouts always bring news.
Step Descent::plan_step(const Share& share) {
  const Edge edge = share.edge;
  Step step{.edge = edge, .pending = share.visits, .node = edge.child()};
  if (step.node != nullptr) {
    step.node->prefetch();
    return step;
  }
  step.ending = share.visits;
  if (with_playouts_) step.playouts = plan_.playouts_at(selector_.spread());
  if (ends_path(edge.move()) || edge.is_banned()) return step;
  if (plan_.traits.has_value) {
    step.ending = edge.is_asked() ? 0 : 1;
    step.expands = step.ending > 0;
  } else if (!edge.is_asked() && spare_questions_ > 0 &&
             (edge.tally().visits() + edge.pending()) * plan_.visit_worth >= plan_.traits.expand_visits) {
    --spare_questions_;
    step.expands = true;
  }
  if (step.expands) edge.is_asked() = true;
  return step;
}

void Descent::take_step(int index, Node& parent) {
  Step& step = trail_.steps[index];
  cursor_.path[cursor_.length++] = step.edge.move();
  if (step.node != nullptr) {
    visit_node(index);
  } else if (step.ending > 0) {
    if ((plan_.traits.has_value || step.expands) && !ask_about_leaf(step)) {
      const std::scoped_lock guard(parent.lock);
      step.edge.prior() = Node::kBanned;
    }
    add_leaves(step);
  }
  --cursor_.length;
}

void Descent::add_leaves(Step& step) {
  std::vector<Leaf>& leaves = trail_.cargo.leaves;
  step.first_leaf = static_cast<int>(leaves.size());
  for (int visit = 0; visit < step.ending; ++visit) {
    const int playouts =
        plan_.request.max_playouts == kNoLimit ? step.playouts : playouts_.take(step.playouts);
    if (playouts == 0) continue;
    cursor_.playouts = playouts;
    cursor_.first_playout = std::exchange(trail_.playouts, trail_.playouts + playouts);
    leaves.push_back(cursor_);
    ++step.leaf_count;
  }
  trail_.visits += step.ending;
}

// With no room in this flight nothing happens, and the node's next visit asks again.
void Descent::ask_for_moves(Node& node, int wanted) {
  if (node.is_widening || spare_questions_ == 0) return;
  --spare_questions_;
  // Each of a node's answers comes under another symmetry.
  trail_.queries.push_back({cursor_, &node, wanted, draw_symmetry(node.hash, node.evaluations)});
  node.is_widening = true;
}

bool Descent::ask_about_leaf(Step& step) {
  step.query = static_cast<int>(trail_.queries.size());

  const auto turn = static_cast<int>(std::bit_cast<std::uint16_t>(path().back()) * 0x9e3779b1U >> 24);
  Query& query = trail_.queries.emplace_back(Query{cursor_, nullptr, step.expands ? Node::kPageMoves : 0,
                                                   draw_symmetry(hashes_[cursor_.length - 1], turn)});
  const Question& question = pose(query);
  if (plan_.cache != nullptr) {
    query.cache_key = EvaluationCache::key_of(question) ^ plan_.model->key_of_past(question);
    query.cached = plan_.cache->find(query.cache_key);
    if (query.cached) trail_.cargo.questions.pop_back();
  }
  if (!repeats_position(hash_stones(query.position))) return true;
  query.wanted = 0;
  return false;
}

Symmetry Descent::draw_symmetry(std::uint64_t hash, int turn) const {
  // The hash's high half is its well-mixed one.
  return {static_cast<int>(((hash >> 32) + plan_.settings.seed + turn) % Symmetry::count(plan_.size()))};
}

Question& Descent::pose(Query& query) {
  const SearchRequest& request = plan_.request;
  query.question = static_cast<int>(trail_.cargo.questions.size());
  Question& question =
      trail_.cargo.questions.emplace_back(Question{start_after(plan_.root.start, query.path.moves()),
                                                   request.recent_moves,
                                                   request.terms(),
                                                   static_cast<float>(request.extra_komi),
                                                   query.symmetry,
                                                   request.past.get(),
                                                   {query.path.length, query.path.path}});
  for (const Move move : query.path.moves()) question.recent_moves.push(move);
  query.position = question.start.position;
  return question;
}

bool Descent::repeats_position(std::uint64_t hash) const {
  if (path().back().is_pass()) return false;
  return std::count(hashes_.begin(), hashes_.begin() + cursor_.length, hash) > 0 ||
         plan_.occurred_in_game(hash);
}

// Whether the move, after the cursor's, leaves nothing to search.
bool Descent::ends_path(Move move) const {
  const bool after_pass = path().empty() ? plan_.request.position.passes > 0 : path().back().is_pass();
  return (move.is_pass() && after_pass) || cursor_.length + 1 == kMaxPathLength;
}

}  // namespace hayago
