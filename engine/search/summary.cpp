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
  double visits = 0;
  Estimate estimate;
  Node* child = nullptr;
  Tally tally;
};

// The blend may overshoot, which does no harm until a win rate is shown.
Estimate bounded(Estimate estimate) { return {std::clamp(estimate.win_rate, 0.0, 1.0), estimate.area_lead}; }

bool is_better(const Snapshot& a, const Snapshot& b) {
  return a.visits != b.visits ? a.visits > b.visits : a.estimate.win_rate > b.estimate.win_rate;
}

template <class Visit>
Blend for_each_visited_move(Node& node, const SearchPlan& plan, Visit visit) {
  const std::scoped_lock guard(node.lock);
  const Blend blend = plan.blend_for(node.total);
  for_each_edge(node, [&](Edge edge) {
    if (!edge.is_tried() || edge.is_banned()) return;
    const Tally tally = edge.tally();
    visit({edge.move(), edge.prior(), tally.visits(), bounded(blend(tally)), edge.child(), tally});
  });
  return blend;
}

// Visits lag behind values, so a move that proved better late has too few. It is chosen all the same if its
// value leads by more than those few leave in doubt. The moves come sorted by their visits.
void put_surest_first(std::span<Snapshot> moves, const SearchPlan& plan) {
  constexpr double kLeastShareOfVisits = 0.15;
  constexpr double kLeastVisits = 2;
  const double least = std::max(kLeastShareOfVisits * moves.front().visits, kLeastVisits);
  const double doubt = plan.caution * moves.front().estimate.spread();
  const auto lower_bound = [&](const Snapshot& move) {
    return plan.utility(move.estimate) - doubt / std::sqrt(move.visits);
  };
  const auto unproven =
      std::ranges::find_if(moves, [&](const Snapshot& move) { return move.visits < least; });
  if (unproven == moves.begin()) return;
  const auto surest = std::ranges::max_element(moves.begin(), unproven, {}, lower_bound);
  std::rotate(moves.begin(), surest, surest + 1);
}

void follow_variation(Snapshot step, const SearchPlan& plan, Candidate& candidate) {
  do {
    candidate.variation.push_back(step.move);
    candidate.variation_visits.push_back(static_cast<std::uint64_t>(step.visits));
    if (Node* node = std::exchange(step, {}).child) {
      for_each_visited_move(*node, plan,
                            [&](const Snapshot& move) { step = is_better(move, step) ? move : step; });
    }
  } while (step.visits > 0);
}

// Stands in for the best move before any has been visited.
Snapshot likeliest_move(Node& root, const SearchPlan& plan) {
  const std::scoped_lock guard(root.lock);
  Snapshot best{.estimate = bounded(plan.blend_for(root.total)(root.total)), .tally = root.total};
  for_each_edge(root, [&](Edge edge) {
    if (edge.prior() <= best.prior) return;
    best.move = edge.move();
    best.prior = edge.prior();
  });
  return best;
}

}  // namespace

LeafSums::Moments& LeafSums::Moments::operator+=(const Moments& other) {
  sum += other.sum;
  squares += other.squares;
  return *this;
}

double LeafSums::Moments::stdev(double weight) const {
  return weight > 0 ? std::sqrt(std::max(squares / weight - std::pow(mean(weight), 2), 0.0)) : 0;
}

void LeafSums::Source::add(const Source& other) {
  weight += other.weight;
  score += other.score;
  if (ownership.empty()) ownership.resize(other.ownership.size());
  for (std::size_t i = 0; i < other.ownership.size(); ++i) ownership[i] += other.ownership[i];
}

void LeafSums::add_playouts(const LeafResult& result, double playouts) {
  playouts_.weight += playouts;
  playouts_.score +=
      {static_cast<double>(result.totals.score), static_cast<double>(result.totals.score_squared)};
  playouts_.ownership.resize(result.ownership.size());
  for (std::size_t i = 0; i < playouts_.ownership.size(); ++i)
    playouts_.ownership[i].add((result.ownership[i].owned[0] - result.ownership[i].owned[1]) / playouts,
                               playouts);
}

void LeafSums::add_model(double area_lead, double area_stdev, std::span<const float> ownership, Color mover,
                         double visits) {
  const double for_black = mover == Color::kBlack ? 1 : -1;
  model_.weight += visits;
  model_.score.add(for_black * area_lead, visits);
  model_.score.squares += visits * area_stdev * area_stdev;
  if (ownership.empty()) return;
  model_.ownership.resize(ownership.size());
  for (std::size_t i = 0; i < model_.ownership.size(); ++i)
    model_.ownership[i].add(for_black * ownership[i], visits);
}

LeafSums& LeafSums::operator+=(const LeafSums& other) {
  playouts_.add(other.playouts_);
  model_.add(other.model_);
  return *this;
}

double LeafSums::mix(double by_model, double by_playouts, const Blend& blend) const {
  if (model_.weight == 0) return by_playouts;
  return playouts_.weight > 0 ? std::lerp(by_model, by_playouts, blend.share) : by_model;
}

double LeafSums::score_stdev(const Blend& blend) const {
  return mix(model_.score.stdev(model_.weight), playouts_.score.stdev(playouts_.weight), blend);
}

template <double (LeafSums::Moments::*kStatistic)(double) const>
std::vector<float> LeafSums::map(double sign, const Blend& blend, const SearchPlan& plan) const {
  std::vector<float> values(plan.request.collect_ownership ? plan.size().points() : 0);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto of = [&](const Source& source) {
      return source.ownership.empty() ? 0 : (source.ownership[i].*kStatistic)(source.weight);
    };
    values[i] = static_cast<float>(sign * mix(of(model_), of(playouts_), blend));
  }
  return values;
}

std::vector<float> LeafSums::ownership(const Blend& blend, const SearchPlan& plan) const {
  return map<&Moments::mean>(plan.request.position.to_move == Color::kBlack ? 1 : -1, blend, plan);
}

std::vector<float> LeafSums::ownership_stdev(const Blend& blend, const SearchPlan& plan) const {
  return map<&Moments::stdev>(1, blend, plan);
}

LineSums& LineSums::branch(Move next) {
  const auto found = std::ranges::find(branches, next, &LineSums::move);
  return found != branches.end() ? *found : branches.emplace_back(LineSums{.move = next});
}

LineSums& LineSums::operator+=(const LineSums& other) {
  own += other.own;
  for (const LineSums& line : other.branches) branch(line.move) += line;
  return *this;
}

void LineSums::descend(std::span<const Move> path) {
  for (const Move next : path) *this = LineSums(std::move(branch(next)));
}

LeafSums LineSums::total() const {
  LeafSums sums = own;
  for (const LineSums& line : branches) sums += line.total();
  return sums;
}

LeafSums LineSums::total_after(Move next) const {
  const auto found = std::ranges::find(branches, next, &LineSums::move);
  return found != branches.end() ? found->total() : LeafSums();
}

SearchProgress summarize_progress(Node& root, const SearchPlan& plan) {
  Snapshot best;
  Snapshot runner_up;
  for_each_visited_move(root, plan, [&](const Snapshot& move) {
    if (is_better(move, runner_up)) runner_up = move;
    if (is_better(runner_up, best)) std::swap(best, runner_up);
  });
  return {.best_visits = static_cast<std::uint64_t>(best.visits),
          .runner_up_visits = static_cast<std::uint64_t>(runner_up.visits),
          .best_win_rate = best.estimate.win_rate,
          .runner_up_win_rate = runner_up.estimate.win_rate};
}

SearchReport summarize(Node& root, const LineSums& sums, const SearchPlan& plan) {
  std::vector<Snapshot> moves;
  double visits = 0;
  const Blend blend = for_each_visited_move(root, plan, [&](const Snapshot& move) {
    moves.push_back(move);
    visits += move.visits;
  });
  std::ranges::stable_sort(moves, is_better);
  if (moves.empty()) moves.push_back(likeliest_move(root, plan));
  put_surest_first(moves, plan);

  const double komi = plan.request.position.to_move == Color::kBlack ? plan.request.komi : -plan.request.komi;
  const LeafSums whole = sums.total();
  const Tally& best = moves.front().tally;
  SearchReport report{.score_stdev = whole.score_stdev(blend),
                      .playouts = static_cast<std::uint64_t>(best.playouts.count),
                      .ownership = whole.ownership(blend, plan),
                      .ownership_stdev = whole.ownership_stdev(blend, plan),
                      .sharpness = plan.model->sharpness(visits)};
  if (plan.traits.has_value) report.model_lead = best.model.mean().area_lead - komi;
  if (best.playouts.count > 0) report.playout_lead = best.playouts.mean().area_lead - komi;
  for (const Snapshot& move : moves) {
    Candidate& candidate = report.candidates.emplace_back(
        Candidate{move.move, static_cast<std::uint64_t>(move.visits), move.prior, move.estimate.win_rate,
                  move.estimate.area_lead - komi});
    follow_variation(move, plan, candidate);
    if (!plan.request.ownership_by_move) continue;
    // A side line of a kept tree has no sums of its own until it is visited again.
    const LeafSums line = sums.total_after(move.move);
    candidate.ownership = line.empty() ? report.ownership : line.ownership(blend, plan);
    candidate.ownership_stdev = line.empty() ? report.ownership_stdev : line.ownership_stdev(blend, plan);
  }
  // The best move's figures, since the root's own average includes every bad move that was tried.
  report.win_rate = report.candidates.front().win_rate;
  report.score_lead = report.candidates.front().score_lead;
  return report;
}

}  // namespace hayago
