// Sets of points on a whole board, for the geometry that comes before a search.
#pragma once

#include <bitset>
#include <vector>

#include "engine/go/board.hpp"

namespace hayago::solve {

inline constexpr int kAreaStride = kMaxBoardSize + 1;  // A spare column keeps the rows apart.
using Area = std::bitset<std::size_t{kAreaStride} * kMaxBoardSize>;

inline Area area_of(Point point) { return Area().set(point.index(kAreaStride)); }
inline bool holds(const Area& area, Point point) { return area[point.index(kAreaStride)]; }
inline bool meet(const Area& first, const Area& second) { return (first & second).any(); }
inline int size_of(const Area& area) { return static_cast<int>(area.count()); }

inline std::vector<Point> points_of(const Area& area) {
  std::vector<Point> points;
  for (int index = 0; index < std::ssize(area); ++index) {
    if (area[index]) points.push_back(Point::from_index(index, kAreaStride));
  }
  return points;
}

// A board as areas.
class Layout {
 public:
  explicit Layout(const Board& board) {
    for (const Point point : board.points()) {
      all_ |= area_of(point);
      if (const auto color = board.at(point)) stones_[static_cast<int>(*color)] |= area_of(point);
    }
  }

  const Area& all() const { return all_; }
  const Area& stones(Color color) const { return stones_[static_cast<int>(color)]; }
  Area empty() const { return all_ & ~(stones_[0] | stones_[1]); }
  Area liberties(const Area& stones) const { return grow(stones) & empty(); }

  // With the points beside it.
  Area grow(const Area& area) const {
    return (area | area << 1 | area >> 1 | area << kAreaStride | area >> kAreaStride) & all_;
  }
  // With what it reaches in that many steps over `ground`.
  Area spread(Area area, const Area& ground, int steps = kMaxPoints) const {
    for (Area before; steps > 0 && area != before; --steps) {
      before = area;
      area |= grow(area) & ground;
    }
    return area;
  }
  // The connected parts.
  std::vector<Area> parts(Area area) const {
    std::vector<Area> found;
    for (const Point point : points_of(area)) {
      if (!holds(area, point)) continue;
      found.push_back(spread(area_of(point), area));
      area &= ~found.back();
    }
    return found;
  }

 private:
  Area all_;
  std::array<Area, 2> stones_;
};

}  // namespace hayago::solve
