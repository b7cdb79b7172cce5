// Tells dead stones from living ones, and finds seki, by who owns them at the end of playouts.
#include "engine/life/final_status.hpp"

#include <algorithm>

#include "engine/life/bent_four.hpp"
#include "engine/life/closed_fight.hpp"
#include "engine/life/seki.hpp"

namespace hayago {
namespace {

// A chain is dead if the opponent gets its points in this share of the playouts.
constexpr double kDeadShare = 0.55;
// One that shares a liberty with living friends is a loose end that both players left, and gets more credit.
constexpr double kDeadShareBesideFriends = 0.72;
// A colour can expect to hold a point that it gets in this share.
constexpr double kSphereShare = 0.7;
// A caller who can afford few playouts can afford little reading.
constexpr int kReadPositionsPerPlayout = 8;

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

}  // namespace

FinalStatus judge_stones(const Board& board, const Ownership& ownership) {
  const PointSet lost = find_lost(board, ownership);
  const PointSet survivors = find_survivors(board, ownership, lost);
  const PointSet double_ko = find_double_ko_seki(board, lost);
  FinalStatus status;
  for (const Point point : board.points()) {
    if (lost.contains(point) && !survivors.contains(point) && !double_ko.contains(point)) {
      status.dead.insert(point);
    }
    for (const Color color : {Color::kBlack, Color::kWhite}) {
      if (ownership.share(color, point) >= kSphereShare)
        status.spheres[static_cast<int>(color)].insert(point);
    }
  }
  const auto seki_without = [&](const PointSet& dead) {
    PointSet seki = find_seki(without_dead_stones(board, {.dead = dead}), ownership, survivors);
    for (const Point point : board.points()) {
      if (double_ko.contains(point) && !dead.contains(point)) seki.insert(point);
    }
    return seki;
  };
  status.seki = seki_without(status.dead);
  if (const PointSet dead = dead_after_bent_four(board, status.dead); dead != status.dead) {
    status.japanese_ruling = {dead, seki_without(dead)};
  }
  return status;
}

FinalStatus under_rules(const FinalStatus& status, const Rules& rules) {
  FinalStatus ruled = with_ruling(status, rules);
  if (!rules.removes_dead_stones) ruled.dead = {};
  return ruled;
}

}  // namespace hayago
