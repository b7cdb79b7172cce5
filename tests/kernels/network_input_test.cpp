// The network's input planes, against the engine's plain rules.
#include <doctest/doctest.h>

#include <set>

#include "engine/go/notation.hpp"
#include "kernels/network/input.hpp"
#include "kernels/playout/heavy/move_list.hpp"
#include "tests/kernels/support.hpp"
#include "tests/support/diagram.hpp"

namespace hayago {
namespace {

std::vector<std::uint32_t> encode(const Position& position, std::span<const Move> path = {},
                                  const RecentMoves& recent = {}, Symmetry symmetry = {}) {
  NetworkInput input;
  encode_input(prepare_start(position), {}, recent, path, symmetry, input);
  return {input.planes.begin(), input.planes.begin() + position.size.points()};
}

// The planes of stones, legal moves and liberties, from bit 0.
std::uint32_t plain_planes(Board board, Color color, Point point) {
  const auto liberties_bit = [&](int first) {
    const auto liberties = std::ssize(board.liberties(point));
    return liberties <= plane::kCountedLiberties ? 1U << (first + liberties - 1) : 0;
  };
  if (board.at(point) == color) return 1U << plane::kStones | liberties_bit(plane::kLiberties);
  if (board.check(color, Move(point)) != Legality::kLegal) return 0;
  board.play(color, Move(point));
  return 1U << plane::kLegal | liberties_bit(plane::kLibertiesAfter);
}

std::string points_in(const Board& board, int plane) {
  const std::vector<std::uint32_t> words = encode(board.position(Color::kBlack));
  std::string text;
  for (const Point point : board.points()) {
    if ((words[point.index(board.size())] >> plane & 1) != 0) text += format_move(Move(point)) + " ";
  }
  return text;
}

TEST_CASE("the input's stones, legal moves, liberties and ko are those of the rules") {
  constexpr std::uint32_t kPlain = (1U << plane::kRunsIntoLadder) - 1;
  int kos = 0;
  for (const BoardSize size : test::with_rectangles({2, 5, 9, 19, 25})) {
    for (int seed = 0; seed < std::max(400 / size.points(), size == 5 ? 60 : 1); ++seed) {
      const Game game = test::game_after(size, size.points() * 3 / 4 + seed % 10, seed);
      const Board& board = game.board();
      const std::vector<std::uint32_t> words = encode(game.position());
      std::vector<std::uint32_t> portable(size.points());
      PointSet moves;
      cpu::portable_routines(size).describe(prepare_start(game.position()), {portable, size, {}}, &moves);
      for (const Point point : board.points()) {
        CAPTURE(format_size(size));
        CAPTURE(seed);
        const std::uint32_t word = words[point.index(size)];
        const auto has = [&](int plane) { return (word >> plane & 1) != 0; };
        REQUIRE(has(plane::kBoard));
        REQUIRE(portable[point.index(size)] == word % (1U << plane::kKo));
        REQUIRE((word >> plane::kMover & kPlain) == plain_planes(board, game.to_move(), point));
        REQUIRE((word >> plane::kOpponent & kPlain) == plain_planes(board, opponent(game.to_move()), point));
        REQUIRE(has(plane::kFourLiberties) == (board.at(point) && board.liberties(point).size() == 4));
        REQUIRE(has(plane::kKo) == (board.ko(game.to_move()) == Move(point)));
        kos += has(plane::kKo) ? 1 : 0;
      }
    }
  }
  CHECK(kos > 0);
}

TEST_CASE("liberties that are far apart all count") {
  // A wall on the edge, with three liberties. Two of them share a bit in a folded word.
  Board board(BoardSize(15, 2));
  for (const Point point : board.points()) board.set(point, point.row == 0 ? Color::kBlack : Color::kWhite);
  for (const Point point : {Point{0, 14}, Point{1, 0}, Point{1, 7}}) board.set(point, std::nullopt);
  const std::vector<std::uint32_t> words = encode(board.position(Color::kBlack));
  for (const Point point : board.points()) {
    const std::uint32_t planes = words[point.index(board.size())] >> plane::kMover;
    CHECK(planes % (1U << plane::kRunsIntoLadder) == plain_planes(board, Color::kBlack, point));
  }
}

TEST_CASE("the input shows a ladder to both players, until it is broken") {
  Board board = parse_diagram(R"(
      . . . . . . . . .
      . . . . . . . . .
      . . . . . . . . .
      . . . . . . . . .
      . . . . . . . . .
      . . . . . . . . .
      . X O . . . . . .
      . . X X . . . . .
      . . . . . . . . .)");
  CHECK(points_in(board, plane::kMover + plane::kTraps) == "C4 ");
  board.set({3, 2}, Color::kBlack);
  CHECK(points_in(board, plane::kOpponent + plane::kRunsIntoLadder) == "D3 ");
  CHECK(points_in(board, plane::kOpponent + plane::kRescues).empty());
  board.set({5, 6}, Color::kWhite);
  CHECK(points_in(board, plane::kOpponent + plane::kRunsIntoLadder).empty());
  CHECK(points_in(board, plane::kOpponent + plane::kRescues) == "D3 ");
}

TEST_CASE("a position has one input, wherever its path starts, and eight different views") {
  constexpr int kSize = 9;
  constexpr int kMoves = 40;
  const Game game = test::game_after(kSize, kMoves, 1);
  std::vector<Move> moves;
  for (const PlayedMove& played : game.moves()) moves.push_back(played.move);
  const std::vector<std::uint32_t> expected = encode(Game(kSize).position(), moves);
  CHECK((expected[moves.back().point().index(kSize)] >> plane::kRecent) == 1);
  CHECK((expected[moves[kMoves - 5].point().index(kSize)] >> plane::kRecent) == (1 << 4));

  RecentMoves recent;
  for (const Move move : std::span(moves).first(kMoves - 2)) recent.push(move);
  std::set<std::vector<std::uint32_t>> views;
  for (int code = 0; code < Symmetry::kCount; ++code) {
    const Symmetry symmetry{code};
    const std::vector<std::uint32_t> view =
        encode(test::game_after(kSize, kMoves - 2, 1).position(), std::span(moves).last(2), recent, symmetry);
    for (const Point point : game.board().points())
      REQUIRE(view[symmetry(point, kSize).index(kSize)] == expected[point.index(kSize)]);
    views.insert(view);
  }
  CHECK(views.size() == Symmetry::kCount);
}

}  // namespace
}  // namespace hayago
