// Small liberty counts for a whole board at once, read from the network's planes.
#pragma once

#include <bit>

#include "kernels/network/input.hpp"

namespace hayago {

class LibertyMap {
 public:
  static constexpr int kMany = plane::kCountedLiberties + 1;

  explicit LibertyMap(Start start);

  // Up to kMany, and 0 without a stone of that colour.
  int of_stone(Point point, Color color) const { return count_in(planes(point, color) >> plane::kStones); }
  // Likewise, for the chain that a move would make: 0 for suicide or on a stone. Ko is ignored.
  int after_move(Point point, Color color) const { return count_in(planes(point, color) >> plane::kLegal); }

 private:
  static int count_in(std::uint32_t bits) {
    return (bits & 1) != 0 ? 1 + std::countr_zero(bits >> 1 | 1U << plane::kCountedLiberties) : 0;
  }
  std::uint32_t planes(Point point, Color color) const {
    return planes_[point.index(size_)] >> (color == mover_ ? plane::kMover : plane::kOpponent);
  }

  BoardSize size_;
  Color mover_;
  std::array<std::uint32_t, kMaxPoints> planes_;
};

}  // namespace hayago
