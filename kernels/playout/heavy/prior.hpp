// The prior: the playouts' features, with distances and chain sizes told apart more finely.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <span>

#include "kernels/playout/heavy/layout.hpp"
#include "kernels/playout/heavy/move_list.hpp"
#include "kernels/playout/heavy/pattern_classes.hpp"

namespace hayago {

// Calls `visit(index)` with the place in Weights::prior of each of the move's features but its pattern.
template <class Visit>
void for_each_prior_feature(const Position& position, const MoveFeatures& move, Visit&& visit) {
  using namespace prior_layout;
  for (std::uint32_t bits = move.tactics; bits != 0; bits &= bits - 1)
    visit(kTactic + std::countr_zero(bits));
  if (move.risk != Risk::kNone) visit(kRisk + static_cast<int>(move.risk));

  const auto visit_stones = [&](int first, int stones) {
    constexpr std::array kBuckets{0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 6};
    if (stones > 0) visit(first + kBuckets[std::min<std::size_t>(stones, kBuckets.size() - 1)]);
  };
  visit_stones(kCaptured, move.captured);
  visit_stones(kRescued, move.rescued);
  visit_stones(kTrapped, move.trapped);

  const Point point = move.move.point();
  const int kind = position.size.side() <= kLargestSmallBoard ? 1 : 0;
  // Coulom's measure, whose circles are octagons.
  const auto distance = [&](Move other) {
    if (other.is_pass()) return 0;
    const int rows = std::abs(point.row - other.point().row);
    const int columns = std::abs(point.column - other.point().column);
    return std::clamp(rows + columns + std::max(rows, columns), 1, kDistances - 1);
  };
  visit(kLastDistance + kind * kDistances + distance(position.last_move));
  visit(kPreviousDistance + kind * kDistances + distance(position.previous_move));

  const auto line = [](int coordinate, int length) {
    return std::min({coordinate, length - 1 - coordinate, kLines - 1});
  };
  const int row_line = line(point.row, position.size.height);
  const int column_line = line(point.column, position.size.width);
  visit(kLine + (kind * kLines + std::min(row_line, column_line)) * kLines + std::max(row_line, column_line));
}

// The logarithm of a move's weight.
inline float prior_logit(std::span<const float> weights, const Position& position, const MoveFeatures& move,
                         int pattern_class) {
  float sum = weights[pattern_class];
  for_each_prior_feature(position, move, [&](int feature) { sum += weights[feature]; });
  return sum;
}

}  // namespace hayago
