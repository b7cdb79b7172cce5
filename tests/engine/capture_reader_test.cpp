// Reading captures.
#include "engine/go/capture_reader.hpp"

#include <doctest/doctest.h>

#include <random>

#include "tests/engine/games.hpp"

namespace hayago::test {
namespace {

bool can_capture(const Board& board, std::string_view stone, const PointSet& valued = {}, int moves = 1000) {
  ReadingBoard reading(board);
  return CaptureReader(reading, valued, moves).can_capture(ReadingBoard::spot(point_at(stone)));
}

bool holds_same_stones(const ReadingBoard& reading, const Board& board) {
  return std::ranges::all_of(board.points(), [&](Point point) {
    const ReadingBoard::Spot spot = ReadingBoard::spot(point);
    return board.at(point) ? reading.holds(spot, *board.at(point)) : reading.is_empty(spot);
  });
}

TEST_CASE("the reading board follows the real one, there and back") {
  for (const int size : {2, 5, kMaxBoardSize}) {
    std::mt19937 random(size);
    std::vector<Board> line{Board(size)};
    ReadingBoard reading(line.back());
    for (int turn = 0; turn < 1500; ++turn) {
      const Color color = random() % 2 == 0 ? kBlack : kWhite;
      const Point point = Point::from_index(static_cast<int>(random() % (size * size)), size);
      Board next = line.back();
      const bool is_legal = !next.at(point) && next.play(color, Move(point)).own == 0;
      REQUIRE(reading.play(color, ReadingBoard::spot(point)) == is_legal);
      if (!is_legal) continue;
      const Move ko = next.ko(opponent(color));
      REQUIRE(reading.ko() == (ko.is_pass() ? ReadingBoard::kNowhere : ReadingBoard::spot(ko.point())));
      line.push_back(next);
    }
    for (; line.size() > 1; line.pop_back(), reading.undo()) REQUIRE(holds_same_stones(reading, line.back()));
  }
}

TEST_CASE("a ladder captures, unless it is broken or the reading runs out") {
  Board board = parse_diagram(R"(
    . . . . . . .
    . . X X . . .
    . X O . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .)");
  CHECK(can_capture(board, "C5"));
  CHECK_FALSE(can_capture(board, "C5", {}, 3));
  board.set(point_at("E3"), kWhite);
  CHECK_FALSE(can_capture(board, "C5"));
}

TEST_CASE("a stone in atari is safe if taking it is a snapback") {
  Board board = parse_diagram(R"(
    . . . . .
    . . . . .
    O O O . .
    X X O . .
    O . O . .)");
  CHECK_FALSE(can_capture(board, "A1"));
  board.set(point_at("A3"), std::nullopt);
  CHECK(can_capture(board, "A1"));
}

TEST_CASE("a double atari succeeds if the other stone matters too") {
  const Board board = parse_diagram(R"(
    . . . . . . . . .
    . . O O O . . . .
    . . . . . . . . .
    . . X O X . . . .
    . . . . O X . . .
    . . . . . . . . .
    . . . O O O . . .
    . . . . . . . . .
    . . . . . . . . .)");
  PointSet other;
  other.insert(point_at("E5"));
  CHECK_FALSE(can_capture(board, "D6"));
  CHECK(can_capture(board, "D6", other));
}

}  // namespace
}  // namespace hayago::test
