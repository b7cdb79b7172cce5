#include "engine/life/group.hpp"

#include <algorithm>

#include "engine/go/scoring.hpp"
#include "engine/life/solver/solver.hpp"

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

// A liberty is shared in a seki if neither colour gets it in this share of the playouts.
constexpr double kSharedLibertyShare = 0.5;
constexpr std::size_t kLargestEyeBesideKo = 6;

struct Ko {
  Point stone;  // In atari.
  Point mouth;
};

std::vector<Ko> find_kos(const Board& board) {
  std::vector<Ko> kos;
  for (const Point mouth : board.points()) {
    const std::optional<Color> holder = board.at(*board.neighbors(mouth).begin());
    const auto is_held = [&](Point point) { return board.at(point) == holder; };
    if (board.at(mouth) || !holder || !std::ranges::all_of(board.neighbors(mouth), is_held)) continue;
    for (const Point stone : board.neighbors(mouth)) {
      if (std::ranges::all_of(board.neighbors(stone), [&](Point point) {
            return point == mouth || board.at(point) == opponent(*holder);
          })) {
        kos.push_back({stone, mouth});
      }
    }
  }
  return kos;
}

// Puts back the chain, and those with which it shares an eye.
void revive(const Board& board, Point stone, Board& living) {
  if (living.at(stone)) return;
  const std::optional<Color> color = board.at(stone);
  for (const Point member : board.block(stone)) living.set(member, color);
  for (const Point liberty : board.liberties(stone)) {
    const std::vector<Point> eye = board.block(liberty);
    if (eye.size() > kLargestEyeBesideKo) continue;
    std::vector<Point> walls;
    for (const Point point : eye) {
      std::ranges::copy_if(board.neighbors(point), std::back_inserter(walls),
                           [&](Point wall) { return board.at(wall).has_value(); });
    }
    if (!std::ranges::all_of(walls, [&](Point wall) { return board.at(wall) == color; })) continue;
    for (const Point wall : walls) revive(board, wall, living);
  }
}

// Whether filling the point leaves an atari that connecting does not cure.
bool cannot_fill(Board board, Color color, Point point) {
  for (Point next = point;;) {
    const Captures captures = board.play(color, Move(next));
    if (captures.own > 0) return true;
    const std::vector<Point> liberties = board.liberties(point);
    if (captures.enemy > 0 || liberties.size() > 1 || board.block(point).size() == 1) return false;
    next = liberties.front();
    const auto is_enemy = [&](Point neighbor) { return board.at(neighbor) == opponent(color); };
    if (std::ranges::any_of(board.neighbors(next), is_enemy) &&
        Board(board).play(color, Move(next)).enemy > 0) {
      return true;  // The opponent, in atari too, captures first.
    }
  }
}

// The groups beside a point, if there are some of each colour and none has two eyes.
std::vector<Group> groups_in_need_of(const Board& living, Point point) {
  std::vector<Group> groups;
  std::array<bool, 2> has_color{};
  for (const Point liberty : living.block(point)) {
    for (const Point stone : living.neighbors(liberty)) {
      const auto holds_stone = [&](const Group& group) { return group.area.contains(stone); };
      if (!living.at(stone) || std::ranges::any_of(groups, holds_stone)) continue;
      Group group = Group::of(living, stone);
      if (group.eyes >= 2) continue;
      has_color[static_cast<int>(group.color)] = true;
      groups.push_back(std::move(group));
    }
  }
  return has_color[0] && has_color[1] ? groups : std::vector<Group>{};
}

void insert_stones(const Group& group, PointSet& set) {
  for (const Point stone : group.stones) set.insert(stone);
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

PointSet find_double_ko_seki(const Board& board, const PointSet& dead) {
  const std::vector<Ko> kos = find_kos(board);
  PointSet seki;
  if (kos.size() < 2) return seki;
  for (const Ko& ko : kos) {
    Board living = without_dead_stones(board, {.dead = dead});
    Point rival;
    for (const Point stone : board.neighbors(ko.mouth)) revive(board, stone, living);
    for (const Point stone : board.neighbors(ko.stone)) {
      if (stone != ko.mouth) revive(board, rival = stone, living);
    }
    const Group holder = Group::of(living, ko.stone);
    const Group taker = Group::of(living, rival);
    const auto lies_between = [&](const Ko& other) {
      const Group& beyond = holder.area.contains(other.stone) ? taker : holder;
      return (holder.area.contains(other.stone) || taker.area.contains(other.stone)) &&
             std::ranges::any_of(board.neighbors(other.stone),
                                 [&](Point point) { return beyond.area.contains(point); });
    };
    if (holder.eyes == 1 && taker.eyes == 1 && std::ranges::count_if(kos, lies_between) >= 2 &&
        holder.is_cut_off(living) && taker.is_cut_off(living)) {
      insert_stones(holder, seki);
      insert_stones(taker, seki);
    }
  }
  return seki;
}

PointSet find_seki(const Board& living, const Ownership& ownership, const PointSet& known) {
  const std::vector<std::optional<Color>> owners = area_owners(living);
  const auto is_shared_liberty = [&](Point point) {
    if (owners[point.index(living.size())]) return false;
    const double taken = ownership.share(Color::kBlack, point) + ownership.share(Color::kWhite, point);
    return 1 - taken >= kSharedLibertyShare ||
           (cannot_fill(living, Color::kBlack, point) && cannot_fill(living, Color::kWhite, point));
  };
  const auto touches_known = [&](Point point) {
    return !owners[point.index(living.size())] &&
           std::ranges::any_of(living.neighbors(point), [&](Point stone) { return known.contains(stone); });
  };

  PointSet seki;
  for (const Point point : living.points()) {
    if (known.contains(point) && living.at(point) && !seki.contains(point)) {
      if (const Group group = Group::of(living, point); group.eyes < 2) insert_stones(group, seki);
    } else if (is_shared_liberty(point) || touches_known(point)) {
      for (const Group& group : groups_in_need_of(living, point)) insert_stones(group, seki);
    }
  }
  return seki;
}

}  // namespace hayago
