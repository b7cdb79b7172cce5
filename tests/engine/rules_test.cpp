// The board, the game, handicaps, scoring and notation.
#include <doctest/doctest.h>

#include <algorithm>

#include "engine/go/handicap.hpp"
#include "engine/play/request.hpp"
#include "tests/engine/games.hpp"

namespace hayago::test {
namespace {

constexpr std::string_view kKo = R"(
  . . . . .
  . X O . .
  X O . O .
  . X O . .
  . . . . .)";

TEST_CASE("a move captures every chain that it leaves without a liberty") {
  Game game = game_from("O . O\n O X X\n X . .");
  play(game, "B3");
  CHECK(game.board() == parse_diagram(". X .\n . X X\n X . ."));
  CHECK(game.prisoners(kBlack) == 3);
  CHECK(game.prisoners(kWhite) == 0);
}

TEST_CASE("a refused move leaves the game as it was") {
  Game game = game_from(". O .\n O . .\n . . X");
  CHECK(game.check(kBlack, move_at("A3")) == Legality::kSuicide);
  CHECK(game.check(kBlack, move_at("C1")) == Legality::kOccupied);
  CHECK(game.check(kBlack, move_at("D1")) == Legality::kOffBoard);
  CHECK_THROWS_WITH_AS(play(game, "A3"), "it is suicide", GameError);
  CHECK(game.moves().empty());
  CHECK(game.history().size() == 1);
}

TEST_CASE("only some rules allow suicide, and only of several stones") {
  constexpr std::string_view kDiagram = "X . O\n O O .\n . O .";
  CHECK(game_from(kDiagram).check(kBlack, move_at("B3")) == Legality::kSuicide);
  Game game = game_from(kDiagram, 0, RuleSet::kTrompTaylor);
  CHECK(game.check(kBlack, move_at("A1")) == Legality::kSuicide);
  play(game, "B3");
  CHECK(game.board().stone_count(kBlack) == 0);
  CHECK(game.prisoners(kWhite) == 2);
}

TEST_CASE("a ko cannot be retaken at once") {
  Game game = game_from(kKo);
  play(game, "C3");
  CHECK(game.check(kWhite, move_at("B3")) == Legality::kKo);
  CHECK(game.check(kBlack, move_at("B3")) == Legality::kLegal);
  CHECK(game.position().ko == move_at("B3"));
  CHECK(game.position(kBlack).ko.is_pass());

  SUBCASE("after a threat it can") {
    play(game, "E5 E1");
    CHECK(game.check(kWhite, move_at("B3")) == Legality::kLegal);
    CHECK_FALSE(game.repeats_position(kWhite, move_at("B3")));
  }
  SUBCASE("after two passes only superko forbids it") {
    play(game, "pass pass");
    CHECK(game.check(kWhite, move_at("B3")) == Legality::kLegal);
    CHECK(game.repeats_position(kWhite, move_at("B3")));
    CHECK_FALSE(game.repeats_position(kWhite, Move::pass()));
  }
}

TEST_CASE("each rule set forbids its own repetitions") {
  const auto forbids = [](RuleSet set, const std::string& moves, std::string_view last) {
    Game game(2, 0, Rules::of(set));
    play(game, moves);
    REQUIRE(game.check(game.to_move(), move_at(last)) == Legality::kLegal);
    REQUIRE(game.repeats_position(game.to_move(), move_at(last)));
    return game.forbids_repetition(game.to_move(), move_at(last));
  };
  for (const RuleSet set : {RuleSet::kJapanese, RuleSet::kAga, RuleSet::kNewZealand, RuleSet::kChinese}) {
    CHECK(forbids(set, "A1 B2 B1 A2 A1 B1", "A1") == (set != RuleSet::kJapanese));
  }
  // Black sends two and takes one back, which leaves the same stones with the other player to move.
  for (const RuleSet set : {RuleSet::kJapanese, RuleSet::kAga, RuleSet::kChinese}) {
    Game game = game_from(". . . . .\n . . . . .\n . . . . .\n O O X . .\n . X . X .", 0, set);
    play(game, "A1 C1");
    CHECK(game.forbids_repetition(kBlack, move_at("B1")) == (set == RuleSet::kChinese));
  }
}

TEST_CASE("a snapback is not a ko") {
  Game game = game_from(". . . . .\n . . . . .\n X X X . .\n O O X . .\n . . X . .");
  play(game, "A1 B1");
  CHECK(game.prisoners(kWhite) == 1);
  play(game, "A1");
  CHECK(game.prisoners(kBlack) == 3);
}

TEST_CASE("undo restores stones, ko, prisoners, turn and history") {
  Game game = game_from(kKo);
  play(game, "C3");
  const Game before = game;
  play(game, "pass E1 B3");
  for (int count = 0; count < 3; ++count) CHECK(game.undo());
  CHECK(game.position() == before.position());
  CHECK(game.history() == before.history());
  CHECK(game.prisoners(kWhite) == 0);
  CHECK(game.undo());
  CHECK_FALSE(game.undo());
}

TEST_CASE("a position carries the last moves and passes") {
  Game game(9);
  play(game, "C3 D4");
  CHECK(game.position().last_move == move_at("D4"));
  CHECK(game.position().previous_move == move_at("C3"));
  CHECK(game.position(kWhite).last_move.is_pass());
  CHECK(game.history().back() == hash_stones(game.position()));
  play(game, "pass pass pass");
  CHECK(game.consecutive_passes() == 3);
  CHECK(game.position().passes == 2);
}

TEST_CASE("sizes, setups and game length have limits") {
  CHECK_THROWS_AS(Game(1), std::invalid_argument);
  CHECK_THROWS_AS(Game(26), std::invalid_argument);
  CHECK_THROWS_WITH_AS(game_from("X O\n O ."), "the stone on A2 has no liberty", GameError);
  Game game(2);
  for (int count = 0; count < kMaxGameMoves; ++count) game.play(kBlack, Move::pass());
  CHECK_THROWS_WITH_AS(play(game, "A1"), "a game has at most 100000 moves", GameError);
}

TEST_CASE("fixed handicap follows GTP") {
  CHECK(vertices(fixed_handicap(19, 2)) == "D4 Q16");
  CHECK(vertices(fixed_handicap(19, 3)) == "D16 D4 Q16");
  CHECK(vertices(fixed_handicap(19, 5)) == "D16 D4 K10 Q16 Q4");
  CHECK(vertices(fixed_handicap(19, 7)) == "D10 D16 D4 K10 Q10 Q16 Q4");
  CHECK(vertices(fixed_handicap(13, 8)) == "D10 D4 D7 G10 G4 K10 K4 K7");
  CHECK(vertices(fixed_handicap(9, 9)) == "C3 C5 C7 E3 E5 E7 G3 G5 G7");
  CHECK(vertices(fixed_handicap({13, 9}, 5)) == "D3 D7 G5 K3 K7");
  CHECK_THROWS_AS(fixed_handicap(7, 5), std::invalid_argument);
  CHECK_THROWS_AS(fixed_handicap(6, 2), std::invalid_argument);
  CHECK_THROWS_AS(fixed_handicap(19, 1), std::invalid_argument);
}

TEST_CASE("free handicap can be placed on every board") {
  for (const int size : {2, 3, 6, 9, 19}) {
    for (const int stones : {2, size + 1, size * size - 1}) {
      Game game(size);
      game.place_handicap(free_handicap(size, stones));
      CHECK(game.handicap() == std::min(stones, size * size / 2));
      CHECK(game.to_move() == kWhite);
    }
  }
  for (const Point stone : free_handicap(19, 17)) {
    CHECK(std::min({stone.row, stone.column, 18 - stone.row, 18 - stone.column}) >= 2);
  }
  Game game(9);
  CHECK_THROWS_WITH(game.place_handicap(std::vector{point_at("A1"), point_at("A1")}), "bad vertex list");
  play(game, "A1");
  CHECK_THROWS_WITH(game.place_handicap(fixed_handicap(9, 2)), "board not empty");
}

TEST_CASE("a handicap is recognised in plain moves, and a diagram is not one") {
  const auto handicap = [](const std::string& moves) {
    Game game(9);
    play(game, moves);
    return game.handicap();
  };
  CHECK(handicap("C3 b G7 b C7") == 3);
  CHECK(handicap("C3 b G7 E5 E4 D4") == 2);
  CHECK(handicap("C3 E5") == 0);
  CHECK(handicap("C3 pass G7 pass") == 0);
  CHECK(handicap("C3 b G7 E5 w E4") == 0);
  CHECK(handicap("C3 b G7 E5 E4 b D4") == 0);
}

TEST_CASE("each rule set has its compensation") {
  const auto score = [](RuleSet rules) {
    Game game(9, 0.5, Rules::of(rules));
    game.place_handicap(fixed_handicap(9, 4));
    return final_score(game, {});
  };
  CHECK(score(RuleSet::kChinese) == 81 - 4 - 0.5);
  CHECK(score(RuleSet::kAga) == 81 - 3 - 0.5);
  CHECK(score(RuleSet::kTrompTaylor) == 81 - 0.5);
  CHECK(score(RuleSet::kJapanese) == 77 - 0.5);
}

TEST_CASE("area and territory are counted with dead stones and prisoners") {
  FinalStatus status;
  status.dead.insert(point_at("B8"));
  status.dead.insert(point_at("H2"));
  CHECK(final_score(game_from(kFinished), status) == 45 - 36 - 7.5);

  Game game = game_from(kFinished, 6.5, RuleSet::kJapanese);
  CHECK(final_score(game, status) == (25 + 1) - (18 + 1) - 6.5);
  play(game, "pass A1 A2 pass B1");  // One prisoner, for two points of territory.
  CHECK(final_score(game, status) == (23 + 2) - (18 + 1) - 6.5);
  CHECK(vertices(chains_with_status(game.board(), status, StoneStatus::kDead).at(0)) == "H2");
}

TEST_CASE("an eye of stones in seki is area but not territory") {
  Game game = game_from(R"(
    . . X O . . .
    . . X O . . .
    . . X O . . .
    . . X O . . .
    X X X O O O O
    O O O X X X X
    . O O . X X .)",
                        0);
  FinalStatus status;
  for (const Point stone : game.board().block(point_at("A2"))) status.seki.insert(stone);
  CHECK(final_score(game, status) == (15 + 7) - (20 + 6));
  game.set_rules(Rules::of(RuleSet::kJapanese));
  CHECK(final_score(game, status) == 8 + 1 - 12);
  for (const Point stone : game.board().block(point_at("G2"))) status.seki.insert(stone);
  CHECK(final_score(game, status) == 8 - 12);
  game.set_rules({.counting = Counting::kTerritory, .tax = Tax::kNone});
  CHECK(final_score(game, status) == (8 + 1) - (12 + 1));
}

TEST_CASE("stone scoring takes two points from each group, and the search's komi foresees that") {
  const Game game = game_from(R"(
    . O . O X O . O .
    O O O O X O O O O
    X X X X X X X X X
    . X . X . X . X .)",
                              0.5, RuleSet::kStoneScoring);
  CHECK(final_score(game, {}) == (20 - 2) - (16 - 4) - 0.5);
  CHECK(area_komi(game, kBlack) == 0.5 - 2);
}

TEST_CASE("the button is half a point for the first pass, which is no step towards the end") {
  Game game = game_from(". X O .\n . X O .", 7, RuleSet::kAgaButton);
  CHECK(final_score(game, {}) == -6.5);
  CHECK(area_komi(game, kBlack) == 7);
  play(game, "w pass pass");
  CHECK(game.consecutive_passes() == 1);
  CHECK(final_score(game, {}) == -7.5);
  CHECK(area_komi(game, kWhite) == 7.5);
}

TEST_CASE("notation") {
  CHECK(format_point({18, 8}) == "J19");
  CHECK(parse_move("z25", 25) == Move(Point{24, 24}));
  CHECK(parse_move("PASS", 9) == Move::pass());
  for (const char* bad : {"", "A", "I5", "K1", "A0", "A10", "A-1", "A1x", "A99999999999"}) {
    CHECK_FALSE(parse_move(bad, 9));
  }
  CHECK(parse_color("WHITE") == kWhite);
  CHECK_FALSE(parse_color("blue"));
  CHECK(format_score(7) == "B+7");
  CHECK(format_score(6 - 6.1) == "W+0.1");
  CHECK(format_score(0) == "0");
  CHECK(format_diagram(parse_diagram("X .\n . O"), move_at("B1")) == "   A B\n 2 X . 2\n 1 .(O)1\n   A B");
  CHECK_THROWS_AS(parse_diagram("X .\n ."), std::invalid_argument);
}

}  // namespace
}  // namespace hayago::test
