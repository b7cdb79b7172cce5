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

// Of one position's moves. What depends on a row or a column alone is worked out once.
class PriorFeatures {
 public:
  explicit PriorFeatures(const Position& position) {
    using namespace prior_layout;
    const int kind = position.size.side() <= kLargestSmallBoard ? 1 : 0;
    const Point last = position.last_move.point();
    const Point previous = position.previous_move.point();
    const auto describe = [](int place, int length, int of_last, int of_previous) {
      return Coordinate{{std::abs(place - of_last), std::abs(place - of_previous)},
                        std::min({place, length - 1 - place, kLines - 1})};
    };
    for (int row = 0; row < position.size.height; ++row)
      rows_[row] = describe(row, position.size.height, last.row, previous.row);
    for (int column = 0; column < position.size.width; ++column)
      columns_[column] = describe(column, position.size.width, last.column, previous.column);
    first_distance_ = {kLastDistance + kind * kDistances, kPreviousDistance + kind * kDistances};
    most_distance_ = {position.last_move.is_pass() ? 0 : kDistances - 1,
                      position.previous_move.is_pass() ? 0 : kDistances - 1};
    first_line_ = kLine + kind * kLines * kLines;
  }

  // Calls `visit(index)` with the place in Weights::prior of each of the move's features but its pattern.
  template <class Visit>
  HAYAGO_INLINE void for_each(const MoveFeatures& move, Visit&& visit) const {
    using namespace prior_layout;
    for (std::uint32_t bits = move.tactics; bits != 0; bits &= bits - 1)
      visit(kTactic + std::countr_zero(bits));
    if (move.risk != Risk::kNone) visit(kRisk + static_cast<int>(move.risk));

    const auto visit_stones = [&](int first, int stones) {
      static constexpr std::array kBuckets{0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 6};
      if (stones > 0) visit(first + kBuckets[std::min<std::size_t>(stones, kBuckets.size() - 1)]);
    };
    if ((move.captured | move.rescued | move.trapped) != 0) {
      visit_stones(kCaptured, move.captured);
      visit_stones(kRescued, move.rescued);
      visit_stones(kTrapped, move.trapped);
    }

    const Coordinate& row = rows_[move.move.point().row];
    const Coordinate& column = columns_[move.move.point().column];
    for (int age = 0; age < 2; ++age) {
      // Coulom's measure, whose circles are octagons.
      const int distance = row.steps[age] + column.steps[age] + std::max(row.steps[age], column.steps[age]);
      visit(first_distance_[age] + std::min(std::max(distance, 1), most_distance_[age]));
    }
    visit(first_line_ + std::min(row.line, column.line) * kLines + std::max(row.line, column.line));
  }

  // The logarithm of a move's weight.
  HAYAGO_INLINE float logit(std::span<const float> weights, const MoveFeatures& move,
                            int pattern_class) const {
    float sum = weights[pattern_class];
    for_each(move, [&](int feature) { sum += weights[feature]; });
    return sum;
  }

 private:
  using ByAge = std::array<int, 2>;  // For the last move, and for the one before.

  struct Coordinate {
    ByAge steps;
    int line;
  };

  std::array<Coordinate, kMaxBoardSize> rows_;
  std::array<Coordinate, kMaxBoardSize> columns_;
  ByAge first_distance_;
  ByAge most_distance_;  // 0 for a pass.
  int first_line_;
};

}  // namespace hayago
