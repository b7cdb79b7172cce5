#include "engine/go/board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace hayago {

std::string_view describe(Legality legality) {
  switch (legality) {
    case Legality::kOffBoard: return "the point is off the board";
    case Legality::kOccupied: return "the point is occupied";
    case Legality::kSuicide: return "it is suicide";
    case Legality::kKo: return "it retakes a ko at once";
    case Legality::kLegal: break;
  }
  return "it is legal";
}

Board::Board(BoardSize size) : size_(size) {
  if (!size.is_supported()) {
    throw std::invalid_argument(fmt::format("board size {}x{} is not between {} and {}", size.width,
                                            size.height, kMinBoardSize, kMaxBoardSize));
  }
}

std::vector<Point> Board::points() const {
  std::vector<Point> all;
  all.reserve(point_count());
  for (int index = 0; index < point_count(); ++index) all.push_back(Point::from_index(index, size_));
  return all;
}

std::vector<Point> Board::block(Point point) const {
  const std::optional<Color> content = at(point);
  std::vector<Point> found{point};
  PointSet seen;
  seen.insert(point);
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const Point neighbor : neighbors(found[next])) {
      if (seen.contains(neighbor) || at(neighbor) != content) continue;
      seen.insert(neighbor);
      found.push_back(neighbor);
    }
  }
  return found;
}

std::vector<std::vector<Point>> Board::blocks() const {
  std::vector<std::vector<Point>> all;
  PointSet seen;
  for (const Point point : points()) {
    if (seen.contains(point)) continue;
    all.push_back(block(point));
    for (const Point member : all.back()) seen.insert(member);
  }
  return all;
}

std::vector<Point> Board::liberties(Point stone) const {
  std::vector<Point> found;
  PointSet seen;
  for (const Point member : block(stone)) {
    for (const Point neighbor : neighbors(member)) {
      if (seen.contains(neighbor) || at(neighbor)) continue;
      seen.insert(neighbor);
      found.push_back(neighbor);
    }
  }
  return found;
}

bool Board::has_liberty(Point stone) const {
  PointSet seen;
  return reaches_liberty(stone, seen);
}

bool Board::reaches_liberty(Point stone, PointSet& seen) const {
  seen.insert(stone);
  const Neighbors around = neighbors(stone);
  if (std::ranges::any_of(around, [&](Point neighbor) { return !at(neighbor); })) return true;
  return std::ranges::any_of(around, [&](Point neighbor) {
    return at(neighbor) == at(stone) && !seen.contains(neighbor) && reaches_liberty(neighbor, seen);
  });
}

Legality Board::check(Color color, Move move) const {
  if (move.is_pass()) return Legality::kLegal;
  const Point point = move.point();
  if (!contains(point)) return Legality::kOffBoard;
  if (at(point)) return Legality::kOccupied;
  if (move == ko(color)) return Legality::kKo;
  if (std::ranges::any_of(neighbors(point), [&](Point neighbor) { return !at(neighbor); })) {
    return Legality::kLegal;
  }
  Board after = *this;
  return after.play(color, move).own > 0 ? Legality::kSuicide : Legality::kLegal;
}

Captures Board::play(Color color, Move move) {
  ko_ = Move::pass();
  ko_color_ = Color::kBlack;
  if (move.is_pass()) return {};

  const Point point = move.point();
  set(point, color);
  Captures captures;
  Point captured;
  for (const Point neighbor : neighbors(point)) {
    if (at(neighbor) != opponent(color) || has_liberty(neighbor)) continue;
    captures.enemy += remove_chain(neighbor);
    captured = neighbor;
  }
  if (!has_liberty(point)) captures.own = remove_chain(point);
  if (captures.enemy == 1 && is_lone_stone_in_atari(point)) {
    ko_ = Move(captured);
    ko_color_ = opponent(color);
  }
  return captures;
}

void Board::set(Point point, std::optional<Color> stone) {
  black_.erase(point);
  white_.erase(point);
  if (stone) (*stone == Color::kBlack ? black_ : white_).insert(point);
}

Position Board::position(Color to_move) const {
  return {.black = black_, .white = white_, .size = size_, .to_move = to_move, .ko = ko(to_move)};
}

int Board::remove_chain(Point stone) {
  const std::vector<Point> chain = block(stone);
  for (const Point member : chain) set(member, std::nullopt);
  return static_cast<int>(chain.size());
}

bool Board::is_lone_stone_in_atari(Point stone) const {
  const Neighbors around = neighbors(stone);
  return std::ranges::none_of(around, [&](Point neighbor) { return at(neighbor) == at(stone); }) &&
         std::ranges::count_if(around, [&](Point neighbor) { return !at(neighbor); }) == 1;
}

}  // namespace hayago
