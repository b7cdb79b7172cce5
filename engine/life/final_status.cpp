// Tells dead stones from living ones, and finds seki, by who owns them at the end of playouts.
#include "engine/life/final_status.hpp"

#include <algorithm>
#include <functional>

#include "engine/life/closed_fight.hpp"

namespace hayago {
namespace {

// A chain is dead if the opponent gets its points in this share of the playouts.
constexpr double kDeadShare = 0.55;
// One that shares a liberty with living friends is a loose end that both players left, and gets more credit.
constexpr double kDeadShareBesideFriends = 0.72;
// A caller who can afford few playouts can afford little reading.
constexpr int kReadPositionsPerPlayout = 8;
// A liberty is shared in a seki if neither colour gets it in this share.
constexpr double kSharedLibertyShare = 0.5;

PointSet find_lost(const Board& board, const Ownership& ownership) {
  const auto lost_share = [&](Point stone) {
    return ownership.mean_share(opponent(*board.at(stone)), board.block(stone));
  };
  const auto has_living_friend = [&](Point stone) {
    return std::ranges::any_of(board.liberties(stone), [&](Point liberty) {
      return std::ranges::any_of(board.neighbors(liberty), [&](Point other) {
        return board.at(other) == board.at(stone) && lost_share(other) < 1 - kDeadShareBesideFriends;
      });
    });
  };

  PointSet lost;
  for (const std::vector<Point>& chain : chains_with_status(board, {}, StoneStatus::kAlive)) {
    const double share = lost_share(chain.front());
    if (share < kDeadShare || (share < kDeadShareBesideFriends && has_living_friend(chain.front()))) continue;
    for (const Point stone : chain) lost.insert(stone);
  }
  return lost;
}

// The stones that the playouts give up, but that hold their own in a closed fight.
PointSet find_survivors(const Board& board, const Ownership& ownership, const PointSet& dead) {
  PointSet survivors;
  for (const std::vector<Point>& chain : chains_with_status(board, {.dead = dead}, StoneStatus::kDead)) {
    std::optional<ClosedFight> fight = ClosedFight::around(board, dead, chain.front());
    if (fight && fight->stone_survives(kReadPositionsPerPlayout * ownership.playouts)) {
      for (const Point stone : chain) survivors.insert(stone);
    }
  }
  return survivors;
}

bool is_self_atari(Board board, Color color, Point point) {
  const Captures captures = board.play(color, Move(point));
  return captures.enemy == 0 && captures.own == 0 && board.block(point).size() > 1 &&
         board.liberties(point).size() == 1;
}

// Spreads from the liberties that neither side dares to fill to the chains beside them, and through those
// chains' eyes to the rest of their groups.
PointSet find_seki(const Board& living, const Ownership& ownership, const PointSet& survivors) {
  const std::vector<std::optional<Color>> owners = area_owners(living);
  const auto is_shared_liberty = [&](Point point) {
    if (owners[point.index(living.size())]) return false;
    const double taken = ownership.share(Color::kBlack, point) + ownership.share(Color::kWhite, point);
    return 1 - taken >= kSharedLibertyShare ||
           (is_self_atari(living, Color::kBlack, point) && is_self_atari(living, Color::kWhite, point));
  };
  std::vector<Point> frontier = living.points();
  std::erase_if(frontier, std::not_fn(is_shared_liberty));
  for (const std::vector<Point>& chain :
       chains_with_status(living, {.seki = survivors}, StoneStatus::kSeki)) {
    for (const Point liberty : living.liberties(chain.front())) {
      std::ranges::copy(living.block(liberty), std::back_inserter(frontier));
    }
  }

  PointSet reached;
  PointSet seki;
  while (!frontier.empty()) {
    const Point point = frontier.back();
    frontier.pop_back();
    const std::optional<Color> owner = owners[point.index(living.size())];
    for (const Point neighbor : living.neighbors(point)) {
      const std::optional<Color> neighbor_owner = owners[neighbor.index(living.size())];
      if (reached.contains(neighbor) || !neighbor_owner || (owner && owner != neighbor_owner)) continue;
      reached.insert(neighbor);
      if (living.at(neighbor)) seki.insert(neighbor);
      frontier.push_back(neighbor);
    }
  }
  return seki;
}

}  // namespace

FinalStatus judge_stones(const Board& board, const Ownership& ownership) {
  const PointSet lost = find_lost(board, ownership);
  const PointSet survivors = find_survivors(board, ownership, lost);
  FinalStatus status;
  for (const Point point : board.points()) {
    if (lost.contains(point) && !survivors.contains(point)) status.dead.insert(point);
  }
  status.seki = find_seki(without_dead_stones(board, status), ownership, survivors);
  return status;
}

FinalStatus under_rules(FinalStatus status, const Rules& rules) {
  if (!rules.removes_dead_stones) status.dead = {};
  return status;
}

}  // namespace hayago
