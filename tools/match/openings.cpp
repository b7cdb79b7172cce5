#include "tools/match/openings.hpp"

#include <cstdlib>
#include <unordered_set>

#include "tools/match/hashing.hpp"

namespace hayago::match {
namespace {

constexpr int kUsualMoves = 4;  // Some thousands of distinct positions on 9x9, and few that decide the game.
constexpr int kSmallestBoardForThirdLine = 7;
constexpr int kHighestLine = 5;
constexpr int kPointsTakenByAStone = 5;  // Its own and its neighbours'.
constexpr int kTriesBeforeRepeating = 100;

std::vector<Point> opening_points(int size) {
  const int lowest_line = size >= kSmallestBoardForThirdLine ? 3 : 2;
  std::vector<Point> points;
  for (int index = 0; index < size * size; ++index) {
    const Point point = Point::from_index(index, size);
    const int line = std::min({point.row + 1, point.column + 1, size - point.row, size - point.column});
    if (line >= lowest_line && line <= kHighestLine) points.push_back(point);
  }
  return points;
}

Opening draw_opening(std::vector<Point> points, int moves, std::uint64_t seed) {
  Opening opening;
  for (int move = 0; move < moves; ++move) {
    const Point stone = points[mix(seed, move) % points.size()];
    opening.emplace_back(stone);
    std::erase_if(points, [&](Point point) {
      return std::abs(point.row - stone.row) + std::abs(point.column - stone.column) <= 1;
    });
  }
  return opening;
}

std::uint64_t position_hash(const Opening& opening, int size) {
  return symmetric_hash(size, [&](auto number_of) {
    std::uint64_t sum = 0;
    for (std::size_t move = 0; move < opening.size(); ++move) sum += mix(move % 2, number_of(opening[move]));
    return sum;
  });
}

}  // namespace

int max_opening_moves(int size) {
  return (static_cast<int>(opening_points(size).size()) + kPointsTakenByAStone - 1) / kPointsTakenByAStone;
}

int default_opening_moves(int size) { return std::min(kUsualMoves, max_opening_moves(size) / 2 * 2); }

std::vector<Opening> make_openings(int size, int moves, int count, std::uint64_t seed) {
  const std::vector<Point> points = opening_points(size);
  std::vector<Opening> openings;
  std::unordered_set<std::uint64_t> used;
  int tries = 0;
  for (std::uint64_t draw = 0; std::ssize(openings) < count; ++draw) {
    Opening opening = draw_opening(points, moves, mix(seed, draw));
    if (moves == 0 || ++tries > kTriesBeforeRepeating) used.clear();
    if (used.insert(position_hash(opening, size)).second) {
      openings.push_back(std::move(opening));
      tries = 0;
    }
  }
  return openings;
}

}  // namespace hayago::match
