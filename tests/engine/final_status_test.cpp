// Dead stones and seki.
#include "engine/life/final_status.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <fstream>

#include "engine/life/estimator.hpp"
#include "tests/engine/games.hpp"
#include "tests/support/skip.hpp"

namespace hayago::test {
namespace {

Settlement settlement_of(const Board& board) {
  static StatusEstimator estimator(
      std::make_shared<Evaluator>(EvaluatorOptions{.backend = BackendChoice::kCpu}, Notify()));
  return estimator.study(board);
}

FinalStatus final_status(const Game& game) {
  return under_rules(settlement_of(game.board()).status, game.rules());
}

TEST_CASE("stray stones in a territory are dead, unless the rules want them captured") {
  Game game = game_from(kFinished);
  const FinalStatus status = final_status(game);
  CHECK(vertices(game.board(), status.dead) == "B8 H2");
  CHECK(vertices(game.board(), status.seki).empty());
  game.set_rules(Rules::of(RuleSet::kTrompTaylor));
  CHECK(final_status(game) == FinalStatus{});
}

TEST_CASE("a seki is alive on both sides") {
  Game game(7, 0.5);
  play(game, "B1 b C1 b D1 b G1 b G2 b A3 b B3 b C3 b D3 b E3 b F3 b G3 A2 w B2 w C2 w D2 w E2 w F2 w F1");
  REQUIRE(game.board() == parse_diagram(kSeki));
  const FinalStatus status = final_status(game);
  CHECK(vertices(game.board(), status.dead).empty());
  CHECK(vertices(game.board(), status.seki) == "A2 B1 B2 C1 C2 D1 D2 E2 F1 F2");
  CHECK(format_score(final_score(game, status)) == "B+32.5");
}

TEST_CASE("stones that playouts sacrifice live if they cannot be captured") {
  // Black's only approach, B2, leaves one liberty. With a second eye it is safe.
  Board board = parse_diagram(R"(
    . O . O . . .
    O O O O . . .
    X X X O . O .
    X . X O . . .
    X X X O O O O
    O . X O . O .
    . O X O . . .)");
  const FinalStatus status = settlement_of(board).status;
  CHECK(vertices(board, status.dead).empty());
  CHECK(status.of(point_at("A2")) == StoneStatus::kSeki);
  CHECK(status.of(point_at("A3")) == StoneStatus::kSeki);

  for (const char* stone : {"A6", "B6", "C6", "B7"}) board.set(point_at(stone), kBlack);
  board.set(point_at("C7"), kBlack);
  CHECK(vertices(board, settlement_of(board).status.dead) == "A2 B1");
}

TEST_CASE("taking a loose stone of a living wall makes no life") {
  // White can take D1 and E1, but the rest of Black has nothing to fear.
  const Board board = parse_diagram(R"(
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    X X X X X X X
    X O O O O X X
    X O . X X O .)");
  CHECK(vertices(board, settlement_of(board).status.dead) == "B1 B2 C2 D2 E2 F1");
}

TEST_CASE("a group with one big eye is dead") {
  const Board board = parse_diagram(R"(
    . . . . . . .
    . . X . . X .
    . . . . . . .
    X X X X X . .
    O O O O X . X
    O O O O X . .
    . X . O X . .)");
  CHECK(vertices(board, settlement_of(board).status.dead) == "A2 A3 B2 B3 C2 C3 D1 D2 D3");
}

TEST_CASE("a board is settled once its borders are closed") {
  Board board = parse_diagram(kFinished);
  CHECK(settlement_of(board).is_settled);
  board.set(point_at("E5"), std::nullopt);
  CHECK(settlement_of(board).is_settled);
  CHECK(vertices(settlement_of(board).open_points) == "E5");
  board.set(point_at("E9"), std::nullopt);
  CHECK_FALSE(settlement_of(board).is_settled);

  Board opening(9);
  opening.set(point_at("E5"), kBlack);
  CHECK_FALSE(settlement_of(opening).is_settled);
}

TEST_SUITE("outside") {
  TEST_CASE("the dead stones of finished games") {
    const auto folder = outside_suite("final-positions");
    if (!folder) return;
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
      if (entry.path().extension() != ".json") continue;
      ++files;
      const auto record = nlohmann::json::parse(std::ifstream(entry.path()));
      const auto stones = record.at("board").get<std::vector<std::string>>();
      const auto owners = record.at("correct_ownership").get<std::vector<std::string>>();
      Board board(static_cast<int>(stones.size()));
      PointSet dead;
      std::vector<Point> judged;  // The suite says nothing about stones on neutral points.
      for (const Point point : board.points()) {
        const int line = board.size().height - 1 - point.row;
        const char stone = stones[line][point.column];
        if (stone == ' ') continue;
        board.set(point, stone == 'b' ? kBlack : kWhite);
        const char owner = owners[line][point.column];
        if (owner == 'B' || owner == 'W') judged.push_back(point);
        if (owner == (stone == 'b' ? 'W' : 'B')) dead.insert(point);
      }
      const FinalStatus status = settlement_of(board).status;
      std::erase_if(judged, [&](Point point) { return !status.dead.contains(point); });
      INFO(entry.path().filename().string());
      CHECK(vertices(judged) == vertices(board, dead));
    }
    CHECK(files > 0);
  }
}

}  // namespace
}  // namespace hayago::test
