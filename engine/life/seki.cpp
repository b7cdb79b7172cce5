// Finds the groups that live without two eyes, because neither side can attack the other.
#include "engine/life/seki.hpp"

#include <algorithm>

#include "engine/go/scoring.hpp"
#include "engine/life/group.hpp"

namespace hayago {
namespace {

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
