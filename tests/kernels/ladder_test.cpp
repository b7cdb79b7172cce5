// The tree's ladders, against a reader that knows only the plain rules.
#include <doctest/doctest.h>

#include <algorithm>
#include <future>
#include <iterator>

#include "engine/go/notation.hpp"
#include "kernels/playout/heavy/move_list.hpp"
#include "tests/kernels/support.hpp"
#include "tests/support/diagram.hpp"

namespace hayago {
namespace {

MoveFeatures features_of(const Board& board, Color color, std::string_view vertex) {
  return test::features_in(test::list_for(board.position(color)), *parse_move(vertex, board.size()));
}

Board board_after(Board board, Color color, Point point) {
  board.play(color, Move(point));
  return board;
}

bool plainly_escapes(const Board& board, Point runner);

bool is_plainly_caught(const Board& board, Point runner, Color chaser) {
  const std::vector<Point> liberties = board.liberties(runner);
  return liberties.size() <= 2 && std::ranges::any_of(liberties, [&](Point block) {
           if (board.check(chaser, Move(block)) != Legality::kLegal) return false;
           const Board next = board_after(board, chaser, block);
           return !next.at(runner) || (next.liberties(runner).size() == 1 && !plainly_escapes(next, runner));
         });
}

bool plainly_escapes(const Board& board, Point runner) {
  const Color color = *board.at(runner);
  std::vector<Point> ways_out = board.liberties(runner);
  for (const Point stone : board.block(runner)) {
    for (const Point beside : board.neighbors(stone)) {
      if (board.at(beside) != opponent(color) || board.liberties(beside).size() > 1) continue;
      const Point capture = board.liberties(beside).front();
      if (board.ko(color) == Move(capture)) return true;
      if (std::ranges::count(ways_out, capture) == 0) ways_out.push_back(capture);
    }
  }
  return std::ranges::any_of(ways_out, [&](Point way) {
    return board.check(color, Move(way)) == Legality::kLegal &&
           !is_plainly_caught(board_after(board, color, way), runner, opponent(color));
  });
}

constexpr int kGames = 400;

Game middle_game(int seed) {
  const int size = seed % 4 == 0 ? 19 : 9;
  return test::game_after(size, size * size / 3 + seed % 20, seed);
}

TEST_CASE("a run that is said to die does, and so does no other") {
  std::array<int, 2> runs{};  // By whether they die.
  for (int seed = 0; seed < kGames; ++seed) {
    const Game game = middle_game(seed);
    const Board& board = game.board();
    const Color color = opponent(game.to_move());
    const MoveList list = test::list_for(board.position(color));
    for (const MoveFeatures& move : list.moves()) {
      const Point point = move.move.point();
      const Board next = board_after(board, color, point);
      const bool leaves_atari = std::ranges::any_of(board.neighbors(point), [&](Point beside) {
        return board.at(beside) == color && board.liberties(beside).size() == 1;
      });
      const bool is_run = leaves_atari && next.liberties(point).size() == 2 && move.captured == 0;
      const bool dies = is_run && is_plainly_caught(next, point, opponent(color));
      CAPTURE(seed);
      CAPTURE(format_move(move.move));
      if (move.risk != Risk::kBlunder) REQUIRE((move.risk == Risk::kLadder) == dies);
      if (is_run) ++runs[dies ? 1 : 0];
    }
  }
  CHECK(std::ranges::min(runs) > 20);
}

TEST_CASE("an atari traps the stones that cannot escape, and no others") {
  std::array<int, 2> ataris{};  // By whether the stones escape.
  for (int seed = 0; seed < kGames; ++seed) {
    const Game game = middle_game(seed);
    const Board& board = game.board();
    const Color color = game.to_move();
    const MoveList list = test::list_for(board.position(color));
    for (const MoveFeatures& move : list.moves()) {
      std::vector<Point> victims;
      for (const Point beside : board.neighbors(move.move.point())) {
        if (board.at(beside) == opponent(color) && board.liberties(beside).size() == 2)
          std::ranges::copy(board.block(beside), std::back_inserter(victims));
      }
      CAPTURE(seed);
      CAPTURE(format_move(move.move));
      if (victims.empty()) {
        REQUIRE(move.trapped == 0);
        continue;
      }
      const Point first = std::ranges::min(victims, {}, [&](Point one) { return one.index(board.size()); });
      const bool escapes = plainly_escapes(board_after(board, color, move.move.point()), first);
      REQUIRE(move.trapped == (escapes ? 0 : board.block(first).size()));
      ++ataris[escapes ? 1 : 0];
    }
  }
  CHECK(std::ranges::min(ataris) > 200);
}

TEST_CASE("the network's input has the fights of the full list, and the moves that are worth searching") {
  std::size_t left_out = 0;
  for (int seed = 0; seed < kGames; ++seed) {
    const Game game = middle_game(seed);
    const Position position = game.position();
    NetworkInput input;
    const PointSet moves = encode_input(prepare_start(position), {}, {}, {}, {}, input).moves;
    const MoveList all = test::list_for(position);
    PointSet expected;
    for (const MoveFeatures& move : all.moves()) {
      const Point point = move.move.point();
      const auto has = [&](int bit) {
        return (input.planes[point.index(position.size)] >> (plane::kMover + bit) & 1) != 0;
      };
      CAPTURE(seed);
      REQUIRE(has(plane::kRunsIntoLadder) == (move.risk == Risk::kLadder));
      REQUIRE(has(plane::kTraps) == (move.trapped > 0));
      REQUIRE(has(plane::kRescues) == (move.rescued > 0));
      REQUIRE(has(plane::kLargeStake) ==
              (move.captured + move.rescued + move.trapped >= plane::kLargeStakeStones));
      if (is_worth_searching(move, position)) expected.insert(point);
    }
    REQUIRE(moves == expected);
    left_out += all.move_count - moves.size();
  }
  CHECK(left_out > 0);
}

TEST_CASE("a ladder that was read before a stone was added gets the answer of a new reading") {
  const auto ladders_in = [](const Position& position) {
    const MoveList list = test::list_for(position);
    std::vector<int> stones;
    for (const MoveFeatures& move : list.moves()) stones.insert(stones.end(), {move.trapped, move.laddered});
    return stones;
  };
  for (int seed = 1; seed < kGames / 10; seed += 2) {
    const Game game = middle_game(seed);
    const Board& board = game.board();
    for (const Point point : board.points()) {
      const Color color = (point.row + seed / 2) % 2 == 0 ? Color::kBlack : Color::kWhite;
      if (board.check(color, Move(point)) != Legality::kLegal) continue;
      ladders_in(board.position(Color::kBlack));
      const Position next = board_after(board, color, point).position(Color::kBlack);
      CAPTURE(seed);
      // A new thread remembers nothing.
      REQUIRE(ladders_in(next) == std::async(std::launch::async, ladders_in, next).get());
    }
  }
}

TEST_CASE("a block that can be captured ends no ladder") {
  Board board = parse_diagram(R"(
      . . . . . . . . .
      . . . X O O . . .
      . . X . X O . . .
      . X . X X . O . .
      X . X . . . . O .
      . X O . X . X X O
      . O O . X O O O .
      . . . O O X X X .
      . . . . . . . . .)");
  CHECK(features_of(board, Color::kBlack, "F4").trapped == 0);
  board.play(Color::kBlack, *parse_move("F4", 9));
  CHECK(features_of(board, Color::kWhite, "J3").risk == Risk::kNone);
  CHECK(features_of(board, Color::kWhite, "J3").rescued == 3);
}

}  // namespace
}  // namespace hayago
