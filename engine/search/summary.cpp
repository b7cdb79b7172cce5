#include "engine/search/summary.hpp"

#include <algorithm>
#include <cmath>

namespace hayago {
namespace {

// A move as it stood under its node's lock.
struct Snapshot {
  Move move;
  float prior = 0;
  Tally tally;
  Node* child = nullptr;
};

bool is_better(const Snapshot& a, const Snapshot& b) {
  return a.tally.playouts != b.tally.playouts ? a.tally.playouts > b.tally.playouts
                                              : a.tally.wins > b.tally.wins;
}

template <class Visit>
void for_each_visited_move(Node& node, Visit visit) {
  const std::scoped_lock guard(node.lock);
  for_each_edge(node, [&](Edge edge) {
    if (edge.tally().playouts > 0 && !edge.is_banned())
      visit({edge.move(), edge.prior(), edge.tally(), edge.child()});
  });
}

std::vector<Move> variation_from(Snapshot step) {
  std::vector<Move> moves;
  while (step.tally.playouts > 0) {
    moves.push_back(step.move);
    Node* node = std::exchange(step, {}).child;
    if (node == nullptr) break;
    for_each_visited_move(*node, [&](const Snapshot& move) { step = is_better(move, step) ? move : step; });
  }
  return moves;
}

}  // namespace

void PlayoutTotals::reset(const SearchRequest& request) {
  leaves_ = playouts_ = 0;
  score_ = score_squared_ = 0;
  black_lead_.assign(request.collect_ownership ? request.position.size * request.position.size : 0, 0);
}

void PlayoutTotals::add(const Batch& batch, int leaf_count, int leaf_playouts) {
  double score = 0;
  double score_squared = 0;
  std::vector<std::int32_t> black_lead(black_lead_.size());
  for (int leaf = 0; leaf < leaf_count; ++leaf) {
    const LeafResult result = batch.result(leaf);
    score += result.totals.score;
    score_squared += result.totals.score_squared;
    for (std::size_t i = 0; i < black_lead.size(); ++i) {
      black_lead[i] += result.ownership[i].owned[0] - result.ownership[i].owned[1];
    }
  }

  const std::scoped_lock guard(mutex_);
  leaves_ += leaf_count;
  playouts_ += static_cast<std::uint64_t>(leaf_count) * leaf_playouts;
  score_ += score;
  score_squared_ += score_squared;
  for (std::size_t i = 0; i < black_lead.size(); ++i) black_lead_[i] += black_lead[i];
}

void PlayoutTotals::describe(SearchProgress& progress) const {
  const std::scoped_lock guard(mutex_);
  progress.playouts = playouts_;
  progress.leaves = leaves_;
}

void PlayoutTotals::describe(SearchReport& report, Color mover) const {
  const std::scoped_lock guard(mutex_);
  const auto playouts = static_cast<double>(std::max<std::uint64_t>(playouts_, 1));
  report.score_stdev = std::sqrt(std::max(score_squared_ / playouts - std::pow(score_ / playouts, 2), 0.0));
  for (const std::int64_t lead : black_lead_) {
    report.ownership.push_back(
        static_cast<float>(static_cast<double>(mover == Color::kBlack ? lead : -lead) / playouts));
  }
}

SearchProgress summarize_progress(Node& root, const PlayoutTotals& totals) {
  Snapshot best;
  Snapshot runner_up;
  for_each_visited_move(root, [&](const Snapshot& move) {
    if (is_better(move, runner_up)) runner_up = move;
    if (is_better(runner_up, best)) std::swap(best, runner_up);
  });
  SearchProgress progress{.best_move = best.move,
                          .best_playouts = static_cast<std::uint64_t>(best.tally.playouts),
                          .runner_up_playouts = static_cast<std::uint64_t>(runner_up.tally.playouts),
                          .best_win_rate = best.tally.win_rate(),
                          .runner_up_win_rate = runner_up.tally.win_rate()};
  totals.describe(progress);
  return progress;
}

SearchReport summarize(Node& root, const PlayoutTotals& totals, const SearchRequest& request) {
  std::vector<Snapshot> moves;
  for_each_visited_move(root, [&](const Snapshot& move) { moves.push_back(move); });
  std::ranges::stable_sort(moves, is_better);

  const Color mover = request.position.to_move;
  const double komi = mover == Color::kBlack ? request.komi : -request.komi;
  SearchReport report;
  for (const Snapshot& move : moves) {
    report.candidates.push_back({move.move, static_cast<std::uint64_t>(move.tally.playouts), move.prior,
                                 move.tally.win_rate(), move.tally.mean_score() - komi,
                                 variation_from(move)});
  }
  if (moves.empty()) report.candidates.push_back({.win_rate = 0.5, .variation = {Move::pass()}});
  // The best move's figures, since the root's own average includes every bad move that was tried.
  const Tally best = moves.empty() ? Tally{} : moves.front().tally;
  report.win_rate = best.win_rate();
  report.score_lead = best.mean_score() - komi;
  totals.describe(report, mover);
  return report;
}

}  // namespace hayago
