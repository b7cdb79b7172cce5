// Where handicap stones go.
#include "engine/go/handicap.hpp"

#include <algorithm>
#include <stdexcept>

namespace hayago {
namespace {

constexpr int kSmallestFixedBoard = 7;
constexpr int kSmallestFourthLineBoard = 13;

// The squared distance to the nearest stone, or to the first point beyond the edge. Its maximum
// spreads stones evenly and keeps them off the first lines while there is room.
int openness(Point point, int size, const std::vector<Point>& stones) {
  const int height = std::min({point.row, point.column, size - 1 - point.row, size - 1 - point.column});
  const int to_edge = height + 1;
  int nearest = to_edge * to_edge;
  for (const Point stone : stones) {
    const int rows = stone.row - point.row;
    const int columns = stone.column - point.column;
    nearest = std::min(nearest, rows * rows + columns * columns);
  }
  return nearest;
}

}  // namespace

int max_fixed_handicap(int size) {
  if (size < kSmallestFixedBoard) return 0;
  return size == kSmallestFixedBoard || size % 2 == 0 ? 4 : 9;
}

std::vector<Point> fixed_handicap(int size, int stones) {
  if (stones < 2 || stones > max_fixed_handicap(size))
    throw std::invalid_argument("invalid number of stones");
  const int low = size >= kSmallestFourthLineBoard ? 3 : 2;
  const int high = size - 1 - low;
  const int middle = size / 2;
  std::vector<Point> points = {{low, low},    {high, high},   {high, low},   {low, high},
                               {middle, low}, {middle, high}, {low, middle}, {high, middle}};
  points.resize(std::min(stones, 8));
  if (stones >= 5 && stones % 2 == 1) {
    points.resize(stones - 1);
    points.push_back({middle, middle});
  }
  return points;
}

std::vector<Point> free_handicap(int size, int stones) {
  if (stones < 2 || stones >= size * size) throw std::invalid_argument("invalid number of stones");
  const int fixed = std::min(stones, max_fixed_handicap(size));
  std::vector<Point> points = fixed > 0 ? fixed_handicap(size, fixed) : std::vector<Point>{};
  const std::vector<Point> candidates = Board(size).points();
  // Past half of the board, more stones would only fill Black's own eyes.
  while (std::ssize(points) < std::min(stones, size * size / 2)) {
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
