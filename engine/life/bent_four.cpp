// Bent four in the corner.
#include "engine/life/bent_four.hpp"

#include <algorithm>

#include "engine/go/scoring.hpp"
#include "engine/life/group.hpp"
#include "engine/life/solver/solver.hpp"

namespace hayago {
namespace {

constexpr int kSmallestBoard = 4;
constexpr std::size_t kLargestCornerSpace = 7;
constexpr int kReadPositions = 4000;

struct Corner {
  std::vector<Point> space;  // Empty, or the attacker's.
  Point wall;                // The 2-2 point, around which the space bends.
};

std::optional<Corner> find_corner(const Board& board, Symmetry turn) {
  // Transposing before the mirrors, and not after, suits a rectangle too.
  const auto turned = [&](int row, int column) {
    return Symmetry{turn.code % 4}(turn.code < 4 ? Point{row, column} : Point{column, row}, board.size());
  };
  const Point wall = turned(1, 1);
  const std::optional<Color> defender = board.at(wall);
  const std::array shape{turned(1, 0), turned(0, 0), turned(0, 1), turned(0, 2)};
  if (std::ranges::any_of(shape, [&](Point point) { return !defender || board.at(point) == defender; })) {
    return std::nullopt;
  }
  Board walls(board.size());
  for (const Point point : board.points()) {
    if (board.at(point) == defender) walls.set(point, defender);
  }
  const std::vector<Point> space = walls.block(shape.front());
  const bool is_invaded =
      std::ranges::any_of(space, [&](Point point) { return board.at(point).has_value(); });
  if (space.size() > kLargestCornerSpace || !is_invaded) return std::nullopt;
  return Corner{space, wall};
}

// The attacker has all the time it needs to take the outside liberties, so the fight starts without them.
bool is_lost(Board board, const Group& group, Point stone) {
  solve::Area zone;
  for (const Point point : board.points()) {
    if (group.area.contains(point)) {
      zone |= solve::area_of(point);
    } else if (std::ranges::any_of(board.neighbors(point),
                                   [&](Point neighbor) { return group.area.contains(neighbor); })) {
      board.set(point, opponent(group.color));
    }
  }
  return solve::is_proved(solve::Goal::kIsLost, board, stone, group.color, zone, kReadPositions);
}

}  // namespace

PointSet dead_after_bent_four(const Board& board, PointSet dead) {
  if (board.size().shorter() < kSmallestBoard) return dead;
  for (int code = 0; code < Symmetry::kCount; ++code) {
    const std::optional<Corner> corner = find_corner(board, {code});
    if (!corner || dead.contains(corner->wall)) continue;
    Board living = without_dead_stones(board, {.dead = dead});
    for (const Point point : corner->space) living.set(point, std::nullopt);
    const Group group = Group::of(living, corner->wall);
    if (group.eyes != 1 || !group.area.contains(corner->space.front()) || !group.is_cut_off(living) ||
        !is_lost(board, group, corner->wall)) {
      continue;
    }
    PointSet revised;
    for (const Point point : board.points()) {
      if (group.area.contains(point) ? board.at(point) == group.color : dead.contains(point)) {
        revised.insert(point);
      }
    }
    dead = revised;
  }
  return dead;
}

}  // namespace hayago
