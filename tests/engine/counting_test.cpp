// Counting under Japanese rules, from the playouts to the result.
#include <doctest/doctest.h>

#include "engine/life/final_status.hpp"
#include "tests/engine/games.hpp"

namespace hayago::test {
namespace {

struct Count {
  std::string result;
  std::string dead;
  std::string seki;
};

// With no komi.
Count count(const Board& board, Color to_move = kBlack, RuleSet rules = RuleSet::kJapanese) {
  static Evaluator evaluator({.backend = BackendChoice::kCpu}, Notify());
  Game game(board.size(), 0, Rules::of(rules));
  game.set_up(board, to_move);
  const Ownership ownership = sample_ownership(evaluator, board, kJudgingPlayouts / 4).value();
  const FinalStatus status = under_rules(judge_stones(board, ownership), game.rules());
  return {format_score(final_score(game, status)), vertices(board, status.dead),
          vertices(board, status.seki)};
}

Board turned(const Board& board, Symmetry turn) {
  Board result(board.size());
  for (const Point point : board.points()) result.set(turn(point, board.size()), board.at(point));
  return result;
}

TEST_CASE("a connection that filling forces costs a point, whoever fills") {
  Board board = parse_diagram(R"(
    . X . O . O . . .
    . X X X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .)");
  for (const Color to_move : {kBlack, kWhite})
    CHECK(count(board, to_move).result == "W+12");  // 23 to 36 - 1.
  board.set(point_at("E9"), kWhite);
  board.set(point_at("F9"), std::nullopt);
  CHECK(count(board).result == "W+13");
}

TEST_CASE("a neutral point that both can fill after connecting makes no seki") {
  const Board board = parse_diagram(R"(
    O . O . X X . X .
    O O X X X O X X .
    . O O O O O X . .
    . . . . O X X . .
    . . . . O X . . .
    . . . . O X . . .
    . . . . O X . . .
    . . . . O X . . .
    . . . . O X . . .)");
  for (const Color to_move : {kBlack, kWhite}) {
    const Count counted = count(board, to_move);
    CHECK(counted.seki == "");
    CHECK(counted.result == "W+4");  // 22 - 1 to 26 - 1.
  }
}

TEST_CASE("a border with a gap is closed, not lost") {
  Board board = parse_diagram(kFinished);
  board.set(point_at("E9"), std::nullopt);
  CHECK(count(board, kBlack).result == "B+7");
  CHECK(count(board, kWhite).result == "B+6");
}

TEST_CASE("dead stones that could capture inside a territory force no move") {
  // White could take B9, but would still be dead.
  const Board board = parse_diagram(R"(
    . X O . . . X O .
    . O X . . . X O .
    . X X . . . X O .
    . . . . . . X O O
    . . . . . . X O .
    . . . . . . X O O
    . . . . . . X O .
    . . . . . . X O .
    . . . . . . X O .)");
  const Count counted = count(board, kWhite);
  CHECK(counted.dead == "B8 C9");
  CHECK(counted.result == "B+45");  // 50 and 2 prisoners to 7.
}

constexpr std::string_view kBentFour = R"(
  . . . O X . O O O
  . . . O X X X X .
  . . . O O O O X X
  . . . . . . O O O
  . . . . . . . . .
  . . O . . . O . .
  . . . . . . . . .
  . . O . . . O . .
  . . . . . . . . .)";

TEST_CASE("bent four is dead in every corner") {
  CHECK(count(parse_diagram(kBentFour)).dead == "E8 E9 F8 G8 H7 H8 J7");
  for (int code = 0; code < Symmetry::kCount; ++code) {
    const Count counted = count(turned(parse_diagram(kBentFour), {code}));
    CHECK(counted.seki == "");
    CHECK(counted.result == "W+72");  // 65 and 7 prisoners.
  }
}

TEST_CASE("outside liberties do not save bent four") {
  Board board = parse_diagram(kBentFour);
  for (const char* liberty : {"E7", "F7"}) board.set(point_at(liberty), std::nullopt);
  for (const char* stone : {"D6", "E6", "F6"}) board.set(point_at(stone), kWhite);
  CHECK(count(board).dead == "E8 E9 F8 G8 H7 H8 J7");
}

TEST_CASE("bent four is left to play under area rules, and lives with a second eye") {
  Board board = parse_diagram(kBentFour);
  CHECK(count(board, kBlack, RuleSet::kChinese).dead == "");
  for (const char* stone : {"C9", "C8", "D8"}) board.set(point_at(stone), kBlack);
  for (const char* stone : {"B9", "B8", "B7", "C7"}) board.set(point_at(stone), kWhite);
  board.set(point_at("D9"), std::nullopt);
  CHECK(count(board).dead == "G9 H9 J9");
}

TEST_CASE("a corner with a point more than bent four is a seki") {
  const Count counted = count(parse_diagram(R"(
    . . . O X . O O O
    . . . O X X X X O
    . . . O O O O X .
    . . . . . . O X X
    . . . . . . O O O
    . . O . . . . . .
    . . . . . . . . .
    . . O . . . O . .
    . . . . . . . . .)"));
  CHECK(counted.dead == "");
  CHECK(counted.seki == "E8 E9 F8 G8 G9 H6 H7 H8 H9 J6 J8 J9");
}

TEST_CASE("a double ko between two groups with an eye each is a seki") {
  Board board = parse_diagram(R"(
    O . O . O X X . X
    O O O O X X X X X
    X X O X . X O O O
    . X O O X X O O O
    . X X X O O O . .
    . . . X O . . . .
    . X . X O . . O .
    . . . X O . . . .
    . . . X O . . . .)");
  for (const bool has_outside_liberty : {false, true}) {
    if (has_outside_liberty) board.set(point_at("J7"), std::nullopt);
    const Count counted = count(board);
    CHECK(counted.dead == "");
    CHECK(counted.seki == "A8 A9 B8 C6 C7 C8 C9 D6 D7 D8 E6 E8 E9 F6 F7 F8 F9 G8 G9 H8 J8 J9");
    CHECK(counted.result == "W+4");  // 13 to 17.
  }
}

}  // namespace
}  // namespace hayago::test
