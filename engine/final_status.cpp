// Tells dead stones from living ones, and finds seki, by who owns them at the end of playouts.
#include "engine/final_status.hpp"

#include <algorithm>

namespace hayago {
namespace {

// A chain is dead if the opponent gets its points in this share of the playouts.
constexpr double kDeadShare = 0.67;
// A liberty is shared in a seki if neither colour gets it in this share.
constexpr double kSharedLibertyShare = 0.5;

PointSet find_dead(const Board& board, const Ownership& ownership) {
  PointSet dead;
  for (const std::vector<Point>& chain : chains_with_status(board, {}, StoneStatus::kAlive)) {
    if (ownership.mean_share(opponent(*board.at(chain.front())), chain) < kDeadShare) continue;
    for (const Point stone : chain) dead.insert(stone);
  }
  return dead;
}

// Spreads from the liberties that neither side dares to fill to the chains beside them, and through those
// chains' eyes to the rest of their groups.
PointSet find_seki(const Board& living, const Ownership& ownership) {
  const std::vector<std::optional<Color>> owners = area_owners(living);
  std::vector<Point> frontier = living.points();
  std::erase_if(frontier, [&](Point point) {
    const double taken = ownership.share(Color::kBlack, point) + ownership.share(Color::kWhite, point);
    return owners[point.index(living.size())] || 1 - taken < kSharedLibertyShare;
  });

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
  FinalStatus status{.dead = find_dead(board, ownership)};
  status.seki = find_seki(without_dead_stones(board, status), ownership);
  return status;
}

FinalStatus judge_stones(const Board& board, Backend& backend) {
  return judge_stones(board, OwnershipSampler(backend).sample(board, kJudgingPlayouts));
}

FinalStatus final_status(const Game& game, Backend& backend) {
  return under_rules(judge_stones(game.board(), backend), game.rules());
}

FinalStatus under_rules(FinalStatus status, const Rules& rules) {
  if (!rules.removes_dead_stones) status.dead = {};
  return status;
}

}  // namespace hayago
