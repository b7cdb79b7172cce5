#include "engine/search/leaf_sums.hpp"

#include <algorithm>
#include <cmath>

namespace hayago {
namespace {

std::size_t mapped_points(const SearchPlan& plan) {
  return plan.request.collect_ownership ? static_cast<std::size_t>(plan.size()) * plan.size() : 0;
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

void LeafSums::add_playouts(const LeafResult& result, const SearchPlan& plan) {
  const double playouts = plan.leaf_playouts();
  playouts_.weight += playouts;
  playouts_.score +=
      {static_cast<double>(result.totals.score), static_cast<double>(result.totals.score_squared)};
  playouts_.ownership.resize(mapped_points(plan));
  for (std::size_t i = 0; i < playouts_.ownership.size(); ++i)
    playouts_.ownership[i].add((result.ownership[i].owned[0] - result.ownership[i].owned[1]) / playouts,
                               playouts);
}

void LeafSums::add_network(const NetworkValue& value, const NetworkOutput& output, const Query& query,
                           double weight, const SearchPlan& plan) {
  const double for_black = query.encoded.position.to_move == Color::kBlack ? 1 : -1;
  network_.weight += weight;
  network_.score.add(for_black * value.area_lead, weight);
  network_.score.squares += weight * value.area_stdev * value.area_stdev;
  if (!plan.request.collect_ownership) return;
  network_.ownership.resize(mapped_points(plan));
  const int size = plan.size();
  const Symmetry::Strides strides = query.symmetry.strides(size);
  for (Point point; point.row < size; ++point.row) {
    for (point.column = 0; point.column < size; ++point.column) {
      const float owner = output.ownership[strides.index(point)];
      if (!std::isnan(owner)) network_.ownership[point.index(size)].add(for_black * owner, weight);
    }
  }
}

LeafSums& LeafSums::operator+=(const LeafSums& other) {
  playouts_.add(other.playouts_);
  network_.add(other.network_);
  return *this;
}

double LeafSums::network_weight(const SearchPlan& plan) const {
  return playouts_.weight > 0 ? plan.network_weight : 1;
}

double LeafSums::score_stdev(const SearchPlan& plan) const {
  return std::lerp(playouts_.score.stdev(playouts_.weight), network_.score.stdev(network_.weight),
                   network_weight(plan));
}

std::vector<float> LeafSums::map(Statistic statistic, double sign, const SearchPlan& plan) const {
  std::vector<float> values(mapped_points(plan));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto of = [&](const Source& source) {
      return source.ownership.empty() ? 0 : (source.ownership[i].*statistic)(source.weight);
    };
    values[i] = static_cast<float>(sign * std::lerp(of(playouts_), of(network_), network_weight(plan)));
  }
  return values;
}

std::vector<float> LeafSums::ownership(const SearchPlan& plan) const {
  return map(&Moments::mean, plan.request.position.to_move == Color::kBlack ? 1 : -1, plan);
}

std::vector<float> LeafSums::ownership_stdev(const SearchPlan& plan) const {
  return map(&Moments::stdev, 1, plan);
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
