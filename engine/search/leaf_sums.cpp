#include "engine/search/leaf_sums.hpp"

#include <algorithm>
#include <cmath>

namespace hayago {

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

void LeafSums::add_model(const Evaluation& evaluation, double area_lead, Color mover, double visits,
                         const SearchPlan& plan) {
  const double for_black = mover == Color::kBlack ? 1 : -1;
  model_.weight += visits;
  model_.score.add(for_black * area_lead, visits);
  model_.score.squares += visits * evaluation.area_stdev * evaluation.area_stdev;
  if (!plan.request.collect_ownership) return;
  model_.ownership.resize(evaluation.ownership.size());
  for (std::size_t i = 0; i < model_.ownership.size(); ++i)
    model_.ownership[i].add(for_black * evaluation.ownership[i], visits);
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

std::vector<float> LeafSums::map(Statistic statistic, double sign, const Blend& blend,
                                 const SearchPlan& plan) const {
  std::vector<float> values(plan.request.collect_ownership ? plan.size().points() : 0);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto of = [&](const Source& source) {
      return source.ownership.empty() ? 0 : (source.ownership[i].*statistic)(source.weight);
    };
    values[i] = static_cast<float>(sign * mix(of(model_), of(playouts_), blend));
  }
  return values;
}

std::vector<float> LeafSums::ownership(const Blend& blend, const SearchPlan& plan) const {
  return map(&Moments::mean, plan.request.position.to_move == Color::kBlack ? 1 : -1, blend, plan);
}

std::vector<float> LeafSums::ownership_stdev(const Blend& blend, const SearchPlan& plan) const {
  return map(&Moments::stdev, 1, blend, plan);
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

}  // namespace hayago
