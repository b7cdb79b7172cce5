#include "engine/life/final_status.hpp"

#include <algorithm>

#include "engine/life/group.hpp"
#include "engine/life/solver/solver.hpp"

namespace hayago {
namespace {

// A chain is dead if the opponent gets its points in this share of the playouts.
constexpr double kDeadShare = 0.55;
// One that shares a liberty with living friends is a loose end that both players left, and gets more credit.
constexpr double kDeadShareBesideFriends = 0.72;
// A colour can expect to hold a point that it gets in this share.
constexpr double kSphereShare = 0.7;
// A caller who can afford few playouts can afford little reading.
constexpr int kReadPositionsPerPlayout = 4;
// In empty points. Playouts are right about stones with more room than this, or with walls that have more.
constexpr int kLargestSpaceToRead = 10;
constexpr int kLibertiesOfSafeWall = 8;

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

// The space that a dead chain lies in, with the eyes and liberties of the walls that are short of them.
struct Enclosure {
  solve::Area zone;
  bool is_closed = true;  // No chain around the space has liberties elsewhere.
};

std::optional<Enclosure> fight_around(const solve::Layout& layout, const solve::Area& dead, Color color,
                                      Point stone) {
  using solve::Area;
  const Area empty = layout.empty();
  const Area ground = empty | (dead & layout.stones(color));
  const Area space = layout.spread(solve::area_of(stone), ground);
  if (solve::size_of(space & empty) > kLargestSpaceToRead) return std::nullopt;
  Enclosure fight{space, !solve::meet(layout.grow(space) & ~space, layout.stones(color))};
  const std::vector<Area> walls = layout.parts(layout.stones(opponent(color)));
  for (Area before; fight.zone != before;) {
    before = fight.zone;
    for (const Area& wall : walls) {
      if (!solve::meet(layout.grow(before), wall)) continue;
      const Area room = layout.spread(wall, ground) & ~wall;
      if (solve::size_of(room & empty & ~space) < kLibertiesOfSafeWall &&
          solve::size_of((fight.zone | room) & empty) <= 2 * kLargestSpaceToRead) {
        fight.zone |= room;
      } else if (solve::meet(layout.grow(space), wall)) {
        fight.is_closed = false;
      }
    }
  }
  return fight;
}

// The stones that the playouts give up, but that the solver shows cannot be captured. Playouts keep the
// common sekis, but in rarer ones they try sacrifices that a player would see through.
PointSet find_survivors(const Board& board, const Ownership& ownership, const PointSet& dead) {
  const solve::Layout layout(board);
  solve::Area dead_area;
  dead.for_each([&](Point point) { dead_area |= solve::area_of(point); });
  PointSet survivors;
  for (const std::vector<Point>& chain : chains_with_status(board, {.dead = dead}, StoneStatus::kDead)) {
    const Color color = *board.at(chain.front());
    const std::optional<Enclosure> fight = fight_around(layout, dead_area, color, chain.front());
    // In a closed fight that both players have left, the chain gets the benefit of the first move.
    if (fight && solve::is_proved(solve::Goal::kSurvives, board, chain.front(),
                                  fight->is_closed ? color : opponent(color), fight->zone,
                                  std::uint64_t{kReadPositionsPerPlayout} * ownership.playouts)) {
      for (const Point stone : chain) survivors.insert(stone);
    }
  }
  return survivors;
}

}  // namespace

double Ownership::mean_share(Color color, std::span<const Point> points) const {
  double sum = 0;
  for (const Point point : points) sum += share(color, point);
  return sum / static_cast<double>(points.size());
}

std::optional<Ownership> sample_ownership(Evaluator& evaluator, const Board& board, int playouts) {
  constexpr int kLeafPlayouts = kFewestOwnershipPlayouts / 2;
  const int leaves = (playouts + kFewestOwnershipPlayouts - 1) / kFewestOwnershipPlayouts;
  std::array<PlayoutRoot, 2> roots;
  std::array<Cargo, 2> cargoes;
  for (const int mover : {0, 1}) {
    Position position = board.position(static_cast<Color>(mover));
    position.ko = Move::pass();
    roots[mover] = {prepare_start(position)};
    cargoes[mover] = {.root = &roots[mover], .leaves = std::vector<Leaf>(leaves)};
    fill_with_root(cargoes[mover].leaves, kLeafPlayouts, std::uint64_t{kLeafPlayouts} * leaves * mover);
  }
  if (!evaluator.play_out(cargoes, /*collect_ownership=*/true)) return std::nullopt;

  Ownership ownership{board.size(), leaves * kFewestOwnershipPlayouts,
                      std::vector<std::array<double, 2>>(board.point_count())};
  const double weight = 1.0 / ownership.playouts;
  for (const Cargo& cargo : cargoes) {
    for (int leaf = 0; leaf < leaves; ++leaf) {
      const std::span<const OwnerCount> counts = cargo.result(leaf).ownership;
      for (int index = 0; index < board.point_count(); ++index) {
        for (const int owner : {0, 1}) ownership.shares[index][owner] += weight * counts[index].owned[owner];
      }
    }
  }
  return ownership;
}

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
