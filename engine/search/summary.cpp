#include "engine/search/summary.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace hayago {
namespace {

// A move as it stood under its node's lock.
struct Snapshot {
  Move move;
  float prior = 0;
  double playouts = 0;
  Estimate estimate;
  Node* child = nullptr;
};

bool is_better(const Snapshot& a, const Snapshot& b) {
  return a.playouts != b.playouts ? a.playouts > b.playouts : a.estimate.win_rate > b.estimate.win_rate;
}

template <class Visit>
void for_each_visited_move(Node& node, const SearchPlan& plan, Visit visit) {
  const std::scoped_lock guard(node.lock);
  for_each_edge(node, [&](Edge edge) {
    if (edge.tally().playouts > 0 && !edge.is_banned())
      visit({edge.move(), edge.prior(), edge.tally().playouts, edge.tally().mix(plan.network_weight()),
             edge.child()});
  });
}

std::vector<Move> variation_from(Snapshot step, const SearchPlan& plan) {
  std::vector<Move> moves{step.move};
  while (Node* node = std::exchange(step, {}).child) {
    for_each_visited_move(*node, plan,
                          [&](const Snapshot& move) { step = is_better(move, step) ? move : step; });
    if (step.playouts > 0) moves.push_back(step.move);
  }
  return moves;
}

// Stands in for the best move before any has been visited.
Snapshot likeliest_move(Node& root, const SearchPlan& plan) {
  const std::scoped_lock guard(root.lock);
  Snapshot best{.estimate = root.total.mix(plan.network_weight())};
  for_each_edge(root, [&](Edge edge) {
    if (edge.prior() <= best.prior) return;
    best.move = edge.move();
    best.prior = edge.prior();
  });
  return best;
}

}  // namespace

void LeafSums::Source::add(const Source& other) {
  weight += other.weight;
  score += other.score;
  score_squared += other.score_squared;
  std::ranges::transform(ownership, other.ownership, ownership.begin(), std::plus());
}

double LeafSums::Source::stdev() const {
  return std::sqrt(std::max(mean(score_squared) - std::pow(mean(score), 2), 0.0));
}

LeafSums::LeafSums(const SearchPlan& plan) {
  if (!plan.request.collect_ownership) return;
  playouts_.ownership.resize(static_cast<std::size_t>(plan.size()) * plan.size());
  network_.ownership = playouts_.ownership;
}

void LeafSums::add_playouts(const LeafResult& result, int playouts) {
  playouts_.weight += playouts;
  playouts_.score += result.totals.score;
  playouts_.score_squared += result.totals.score_squared;
  for (std::size_t i = 0; i < playouts_.ownership.size(); ++i)
    playouts_.ownership[i] += result.ownership[i].owned[0] - result.ownership[i].owned[1];
}

void LeafSums::add_network(const NetworkValue& value, const NetworkOutput& output, const Query& query,
                           double weight) {
  const Position& position = query.encoded.position;
  const double for_black = position.to_move == Color::kBlack ? weight : -weight;
  network_.weight += weight;
  network_.score += for_black * value.area_lead;
  network_.score_squared +=
      weight * (value.area_lead * value.area_lead + value.area_stdev * value.area_stdev);
  if (network_.ownership.empty()) return;
  const int size = position.size;
  for (Point point; point.row < size; ++point.row) {
    for (point.column = 0; point.column < size; ++point.column) {
      const float owner = output.ownership[query.symmetry(point, size).index(size)];
      if (!std::isnan(owner)) network_.ownership[point.index(size)] += for_black * owner;
    }
  }
}

LeafSums& LeafSums::operator+=(const LeafSums& other) {
  playouts_.add(other.playouts_);
  network_.add(other.network_);
  return *this;
}

void LeafSums::describe(SearchReport& report, const SearchPlan& plan) const {
  const double network_weight = playouts_.weight > 0 ? plan.network_weight() : 1;
  const double sign = plan.request.position.to_move == Color::kBlack ? 1 : -1;
  report.score_stdev = std::lerp(playouts_.stdev(), network_.stdev(), network_weight);
  for (std::size_t i = 0; i < playouts_.ownership.size(); ++i) {
    const double owner = std::lerp(playouts_.mean(playouts_.ownership[i]),
                                   network_.mean(network_.ownership[i]), network_weight);
    report.ownership.push_back(static_cast<float>(sign * owner));
  }
}

SearchProgress summarize_progress(Node& root, const SearchPlan& plan) {
  Snapshot best;
  Snapshot runner_up;
  for_each_visited_move(root, plan, [&](const Snapshot& move) {
    if (is_better(move, runner_up)) runner_up = move;
    if (is_better(runner_up, best)) std::swap(best, runner_up);
  });
  return {.best_move = best.move,
          .best_playouts = static_cast<std::uint64_t>(best.playouts),
          .runner_up_playouts = static_cast<std::uint64_t>(runner_up.playouts),
          .best_win_rate = best.estimate.win_rate,
          .runner_up_win_rate = runner_up.estimate.win_rate};
}

SearchReport summarize(Node& root, const LeafSums& sums, const SearchPlan& plan) {
  std::vector<Snapshot> moves;
  for_each_visited_move(root, plan, [&](const Snapshot& move) { moves.push_back(move); });
  std::ranges::stable_sort(moves, is_better);
  if (moves.empty()) moves.push_back(likeliest_move(root, plan));

  const double komi = plan.request.position.to_move == Color::kBlack ? plan.request.komi : -plan.request.komi;
  SearchReport report;
  for (const Snapshot& move : moves) {
    report.candidates.push_back({move.move, static_cast<std::uint64_t>(move.playouts), move.prior,
                                 move.estimate.win_rate, move.estimate.area_lead - komi,
                                 variation_from(move, plan)});
  }
  // The best move's figures, since the root's own average includes every bad move that was tried.
  report.win_rate = report.candidates.front().win_rate;
  report.score_lead = report.candidates.front().score_lead;
  report.leaf_playouts = plan.leaf_playouts();
  sums.describe(report, plan);
  return report;
}

}  // namespace hayago
