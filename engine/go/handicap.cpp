#include "engine/go/handicap.hpp"

#include <algorithm>
#include <stdexcept>

namespace hayago {
namespace {

constexpr int kSmallestFixedBoard = 7;
constexpr int kSmallestFourthLineBoard = 13;

// The squared distance to the nearest stone, or to the first point beyond the edge. Its maximum
// spreads stones evenly and keeps them off the first lines while there is room.
int openness(Point point, BoardSize size, const std::vector<Point>& stones) {
  const int to_edge = point.line(size);
  int nearest = to_edge * to_edge;
  for (const Point stone : stones) {
    const int rows = stone.row - point.row;
    const int columns = stone.column - point.column;
    nearest = std::min(nearest, rows * rows + columns * columns);
  }
  return nearest;
}

}  // namespace

int max_fixed_handicap(BoardSize size) {
  if (size.shorter() < kSmallestFixedBoard) return 0;
  return size.shorter() == kSmallestFixedBoard || size.points() % 2 == 0 ? 4 : 9;
}

std::vector<Point> fixed_handicap(BoardSize size, int stones) {
  if (stones < 2 || stones > max_fixed_handicap(size))
    throw std::invalid_argument("invalid number of stones");
  const auto lines = [](int length) {
    const int low = length >= kSmallestFourthLineBoard ? 3 : 2;
    return std::array{low, length / 2, length - 1 - low};
  };
  const auto [bottom, middle, top] = lines(size.height);
  const auto [left, centre, right] = lines(size.width);
  std::vector<Point> points = {{bottom, left}, {top, right},    {top, left},      {bottom, right},
                               {middle, left}, {middle, right}, {bottom, centre}, {top, centre}};
  points.resize(std::min(stones, 8));
  if (stones >= 5 && stones % 2 == 1) {
    points.resize(stones - 1);
    points.push_back({middle, centre});
  }
  return points;
}

std::vector<Point> free_handicap(BoardSize size, int stones) {
  if (stones < 2 || stones >= size.points()) throw std::invalid_argument("invalid number of stones");
  const int fixed = std::min(stones, max_fixed_handicap(size));
  std::vector<Point> points = fixed > 0 ? fixed_handicap(size, fixed) : std::vector<Point>{};
  const std::vector<Point> candidates = Board(size).points();
  // Past half of the board, more stones would only fill Black's own eyes.
  while (std::ssize(points) < std::min(stones, size.points() / 2)) {
    points.push_back(
        std::ranges::max(candidates, {}, [&](Point point) { return openness(point, size, points); }));
  }
  return points;
}

bool is_spread_like_handicap(const Board& board) {
  const auto is_empty = [&](Point point) { return !board.at(point); };
  return std::ranges::all_of(board.points(), [&](Point point) {
    return is_empty(point) || std::ranges::count_if(board.neighbors(point), is_empty) == 4;
  });
}

}  // namespace hayago
