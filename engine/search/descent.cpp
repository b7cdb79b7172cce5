#include "engine/search/descent.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>
#include <optional>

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
  pose(trail_.queries.emplace_back(Query{{}, &root_, wanted, draw_symmetry(root_.hash, root_.evaluations)}));
}

void Descent::gather(int visits, bool with_playouts) {
  with_playouts_ = with_playouts;
  for (int descent = 0; descent < kMaxDescents && trail_.visits < visits; ++descent) {
    const int root = trail_.descents.emplace_back(static_cast<int>(trail_.steps.size()));
    trail_.steps.push_back({.pending = visits - trail_.visits, .node = &root_});
    share_out_from(root);
    follow(root);
  }
  if (plan_.cache != nullptr) consult_cache();
}

// Level by level, so that the next nodes are on their way from memory while one is worked on.
void Descent::share_out_from(int root) {
  constexpr std::size_t kNodesAhead = 6;
  waiting_.assign(1, root);
  for (std::size_t next = 0, fetched = 1; next < waiting_.size(); ++next) {
    for (; fetched < std::min(next + kNodesAhead, waiting_.size()); ++fetched)
      trail_.steps[waiting_[fetched]].node->prefetch();
    visit_node(waiting_[next]);
  }
}

void Descent::visit_node(int index) {
  std::vector<Step>& steps = trail_.steps;
  Step into = steps[index];
  Node& node = *into.node;
  const std::scoped_lock guard(node.lock);
  into.node_hash = node.hash;
  into.node_visits = node.total.visits();
  // More moves cost an evaluation, so the width doubles each time.
  const double width = plan_.settings.tuning.widening * std::sqrt(into.node_visits * plan_.visit_worth);
  if (!node.has_all_moves && node.move_count <= width) ask_for_moves(into, 2 * node.move_count);
  shares_.clear();
  selector_.share_out(node, into.pending, shares_);
  into.first_step = static_cast<int>(steps.size());
  into.step_count = static_cast<int>(shares_.size());
  for (const Share& share : shares_) {
    if (share.edge.child() != nullptr) waiting_.push_back(static_cast<int>(steps.size()));
    steps.push_back(plan_step(into, share));
  }
  steps[index] = into;
}

// Decides, under the parent's lock, what becomes of a move's visits. A position goes to the model once, and
// gets its node when the answer is there. Meanwhile more visits could only repeat the model's value, whereas
// playouts always bring news.
Step Descent::plan_step(const Step& into, const Share& share) {
  const Edge edge = share.edge;
  Step step{.edge = edge, .depth = into.depth + 1, .pending = share.visits, .node = edge.child()};
  if (step.node != nullptr) return step;
  step.ending = share.visits;
  if (with_playouts_) step.playouts = plan_.playouts_at(selector_.spread());
  if (ends_path(into, edge.move()) || edge.is_banned()) return step;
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

// Depth first, and without locks: sets up the positions that the steps below this one lead to.
void Descent::follow(int index) {
  const Step& into = trail_.steps[index];
  hashes_[cursor_.length] = into.node_hash;
  // Where lines part, their common moves are played once.
  const Base outer = base_;
  std::optional<Start> fork;
  if (into.step_count > 1 && cursor_.length > base_.depth + 1)
    base_ = {&fork.emplace(start_here()), cursor_.length};
  if (into.widening >= 0) pose(trail_.queries[into.widening]);
  for (int next = into.first_step; next < into.first_step + into.step_count; ++next) {
    Step& step = trail_.steps[next];
    cursor_.path[cursor_.length++] = step.edge.move();
    if (step.node != nullptr) {
      follow(next);
    } else if (step.ending > 0) {
      if ((plan_.traits.has_value || step.expands) && !ask_about_leaf(step)) {
        const std::scoped_lock guard(into.node->lock);
        step.edge.prior() = Node::kBanned;
      }
      add_leaves(step);
    }
    --cursor_.length;
  }
  base_ = outer;
}

Start Descent::start_here() const { return start_after(*base_.start, path().subspan(base_.depth)); }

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
void Descent::ask_for_moves(Step& into, int wanted) {
  Node& node = *into.node;
  if (node.is_widening || spare_questions_ == 0) return;
  --spare_questions_;
  into.widening = static_cast<int>(trail_.queries.size());
  // Each of a node's answers comes under another symmetry.
  trail_.queries.push_back({{}, &node, wanted, draw_symmetry(node.hash, node.evaluations)});
  node.is_widening = true;
}

bool Descent::ask_about_leaf(Step& step) {
  step.query = static_cast<int>(trail_.queries.size());
  const auto turn = static_cast<int>(std::bit_cast<std::uint16_t>(path().back()) * 0x9e3779b1U >> 24);
  Query& query = trail_.queries.emplace_back(Query{
      {}, nullptr, step.expands ? Node::kPageMoves : 0, draw_symmetry(hashes_[cursor_.length - 1], turn)});
  const Question& question = pose(query);
  if (plan_.bias != nullptr) query.likeness = likeness_of(question.start);
  // The cache holds priors, which bans and the temperature would change.
  if (plan_.cache != nullptr && !plan_.has_bans_at(cursor_.length)) {
    query.cache_key = mix_into_key(EvaluationCache::key_of(question) ^ plan_.model->key_of_past(question),
                                   std::bit_cast<std::uint64_t>(plan_.traits.prior_temperature));
    plan_.cache->prefetch(query.cache_key, plan_.request.collect_ownership);
  }
  if (!repeats_position(query.hash)) return true;
  query.wanted = 0;
  return false;
}

// Takes the questions that it can answer out of the cargo.
void Descent::consult_cache() {
  std::vector<Question>& questions = trail_.cargo.questions;
  const std::size_t points = plan_.request.collect_ownership ? plan_.size().points() : 0;
  int kept = 0;
  Verdict verdict;
  for (const int index : posed_) {
    Query& query = trail_.queries[index];
    trail_.ownership.resize((trail_.verdicts.size() + 1) * points);
    if (query.cache_key != 0 &&
        plan_.cache->find(query.cache_key, verdict, std::span(trail_.ownership).last(points))) {
      query.verdict = static_cast<int>(trail_.verdicts.size());
      trail_.verdicts.push_back(verdict);
      continue;
    }
    if (kept != query.question) questions[kept] = questions[query.question];
    query.question = kept++;
  }
  questions.resize(kept);
}

Symmetry Descent::draw_symmetry(std::uint64_t hash, int turn) const {
  // The hash's high half is its well-mixed one.
  return {static_cast<int>(((hash >> 32) + plan_.settings.seed + turn) % Symmetry::count(plan_.size()))};
}

Question& Descent::pose(Query& query) {
  const SearchRequest& request = plan_.request;
  posed_.push_back(static_cast<int>(&query - trail_.queries.data()));
  query.path = {cursor_.length, cursor_.path};
  query.question = static_cast<int>(trail_.cargo.questions.size());
  Question& question = trail_.cargo.questions.emplace_back(
      Question{start_here(), request.recent_moves, request.terms(), static_cast<float>(request.extra_komi),
               query.symmetry, request.past.get(), query.path});
  for (const Move move : query.path.moves()) question.recent_moves.push(move);
  query.mover = question.start.position.to_move;
  query.passes = question.start.position.passes;
  query.hash = hash_stones(question.start.position);
  return question;
}

bool Descent::repeats_position(std::uint64_t hash) const {
  if (path().back().is_pass()) return false;
  return std::count(hashes_.begin(), hashes_.begin() + cursor_.length, hash) > 0 ||
         plan_.occurred_in_game(hash);
}

// Whether the move, after that step, leaves nothing to search.
bool Descent::ends_path(const Step& into, Move move) const {
  if (into.depth + 1 == kMaxPathLength) return true;
  return move.is_pass() && (into.depth == 0 ? plan_.request.position.passes > 0 : into.edge.move().is_pass());
}

}  // namespace hayago
