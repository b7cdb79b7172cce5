// Chains of one colour that share eyes or territory.
#include "engine/life/group.hpp"

#include <algorithm>

namespace hayago {
namespace {

constexpr std::size_t kLargestSingleEye = 7;
constexpr std::size_t kLargestFalseEye = 2;

// The opponent holds two of its diagonals, or one at the edge.
bool is_false_eye_point(const Board& living, Color color, Point point) {
  int spoiled = 0;
  bool is_at_edge = false;
  for (const int rows : {-1, 1}) {
    for (const int columns : {-1, 1}) {
      const Point diagonal{point.row + rows, point.column + columns};
      if (!living.contains(diagonal)) {
        is_at_edge = true;
      } else if (living.at(diagonal) == opponent(color)) {
        ++spoiled;
      }
    }
  }
  return spoiled >= (is_at_edge ? 1 : 2);
}

int eyes_in(const Board& living, Color color, const std::vector<Point>& region) {
  if (region.size() > kLargestSingleEye) return 2;
  const auto is_false = [&](Point point) { return is_false_eye_point(living, color, point); };
  return region.size() <= kLargestFalseEye && std::ranges::all_of(region, is_false) ? 0 : 1;
}

}  // namespace

Group Group::of(const Board& living, Point stone) {
  Group group{.color = *living.at(stone)};
  PointSet seen;
  for (std::vector<Point> frontier{stone}; !frontier.empty();) {
    const Point next = frontier.back();
    frontier.pop_back();
    if (seen.contains(next) || living.at(next) == opponent(group.color)) continue;
    const std::vector<Point> block = living.block(next);
    for (const Point point : block) seen.insert(point);
    if (living.at(next)) {
      group.stones.insert(group.stones.end(), block.begin(), block.end());
    } else if (std::ranges::any_of(block, [&](Point point) {
                 return std::ranges::any_of(living.neighbors(point), [&](Point neighbor) {
                   return living.at(neighbor) == opponent(group.color);
                 });
               })) {
      continue;
    } else {
      group.eyes += eyes_in(living, group.color, block);
    }
    for (const Point point : block) {
      group.area.insert(point);
      std::ranges::copy(living.neighbors(point), std::back_inserter(frontier));
    }
  }
  return group;
}

bool Group::is_cut_off(const Board& living) const {
  const auto is_other_friend = [&](Point point) {
    return living.at(point) == color && !area.contains(point);
  };
  return std::ranges::none_of(stones, [&](Point stone) {
    return std::ranges::any_of(living.neighbors(stone), [&](Point liberty) {
      return !living.at(liberty) && std::ranges::any_of(living.neighbors(liberty), is_other_friend);
    });
  });
}

}  // namespace hayago
