// Reads out a capturing race in a small enclosed space.
#include "engine/life/closed_fight.hpp"

#include <algorithm>
#include <bit>

namespace hayago {
namespace {

constexpr std::size_t kLargestSpace = 10;  // Of the stone, counting the dead stones in it.
constexpr std::size_t kLargestEye = 4;  // Of the chains around it; a larger space is as good as the outside.
constexpr std::size_t kLargestSacrifice = 2;
constexpr std::size_t kLargestZone = 16;
constexpr int kDeepestLine = 60;

bool holds(const std::vector<Point>& points, Point point) { return std::ranges::count(points, point) > 0; }

}  // namespace

std::optional<ClosedFight> ClosedFight::around(const Board& board, const PointSet& dead, Point stone) {
  Board living = board;
  for (const Point point : board.points()) {
    if (dead.contains(point)) living.set(point, std::nullopt);
  }
  const std::vector<Point> space = living.block(stone);
  if (space.size() > kLargestSpace) return std::nullopt;

  ClosedFight fight(board, stone);
  fight.add_to_zone(space);
  std::vector<Point> walls;
  for (const Point point : space) {
    for (const Point wall : living.neighbors(point)) {
      if (!living.at(wall) || holds(walls, wall)) continue;
      const std::vector<Point> chain = living.block(wall);
      walls.insert(walls.end(), chain.begin(), chain.end());
      const std::vector<Point> liberties = living.liberties(wall);
      const auto leads_out = [&](Point liberty) {
        return !holds(space, liberty) && living.block(liberty).size() > kLargestEye;
      };
      if (std::ranges::any_of(liberties, leads_out)) return std::nullopt;
      for (const Point liberty : liberties) fight.add_to_zone(living.block(liberty));
      if (chain.size() <= kLargestSacrifice) fight.add_to_zone(chain);
    }
  }
  if (fight.zone_.size() > kLargestZone) return std::nullopt;
  return fight;
}

bool ClosedFight::stone_survives(int max_positions) {
  known_.clear();
  positions_left_ = max_positions;
  return !is_captured(start_, defender_, 0) && positions_left_ > 0;
}

void ClosedFight::add_to_zone(const std::vector<Point>& points) {
  for (const Point point : points) {
    if (!holds(zone_, point)) zone_.push_back(point);
  }
}

bool ClosedFight::is_captured(const Board& board, Color mover, int depth) {
  if (!board.at(stone_)) return true;
  if (depth == kDeepestLine) positions_left_ = 0;
  if (--positions_left_ <= 0) return true;
  const std::vector<Point> liberties = board.liberties(stone_);
  if (!std::ranges::all_of(liberties, [&](Point liberty) { return holds(zone_, liberty); })) return false;

  // A position that is still being read counts as safe: repeating it gains the attacker nothing.
  const std::uint64_t key = board.hash() + 2 * std::uint64_t{std::bit_cast<std::uint16_t>(board.ko(mover))} +
                            static_cast<int>(mover);
  if (const auto [entry, is_new] = known_.try_emplace(key, false); !is_new) return entry->second;

  const std::vector<Board> choices = successors(board, mover, liberties);
  const auto captures = [&](const Board& next) { return is_captured(next, opponent(mover), depth + 1); };
  return known_[key] = mover == defender_ ? std::ranges::all_of(choices, captures)
                                          : std::ranges::any_of(choices, captures);
}

// Captures come first, then the defender's pass or the attacker's moves on the stone's liberties.
std::vector<Board> ClosedFight::successors(const Board& board, Color mover,
                                           const std::vector<Point>& liberties) const {
  std::vector<Board> capturing;
  std::vector<Board> likely;
  std::vector<Board> others;
  // The attacker has to make progress, but may wait out a ko.
  if (mover == defender_ || !board.ko(mover).is_pass()) likely.emplace_back(board).play(mover, Move::pass());
  for (const Point point : zone_) {
    if (board.check(mover, Move(point)) != Legality::kLegal) continue;
    Board next = board;
    if (next.play(mover, Move(point)).enemy > 0) {
      capturing.push_back(next);
    } else {
      (mover != defender_ && holds(liberties, point) ? likely : others).push_back(next);
    }
  }
  capturing.insert(capturing.end(), likely.begin(), likely.end());
  capturing.insert(capturing.end(), others.begin(), others.end());
  return capturing;
}

}  // namespace hayago
