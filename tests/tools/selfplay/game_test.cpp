// The course of a self-play game, with its searches' answers made up.
#include "tools/train/selfplay/game.hpp"

#include <doctest/doctest.h>

#include "tests/engine/games.hpp"

namespace hayago::selfplay {
namespace {

constexpr Effort kNoLots{40, 8, 0};

// For a search that looked at one move. The ownership is for Black.
Answer only_move(const SelfPlayGame& game, std::string_view vertex, OwnershipMap ownership) {
  if (game.next_request().position.to_move == Color::kWhite)
    std::ranges::transform(ownership, ownership.begin(), std::negate());
  const Move move = test::move_at(vertex);
  return {{.candidates = {{move, 8, 1, 0.5, 0}}, .ownership = std::move(ownership)}, {{move, 1}}};
}

// Answers the playouts' audit, if it comes, with the same opinion.
void play_moves(SelfPlayGame& game, std::initializer_list<const char*> vertices,
                const OwnershipMap& ownership) {
  for (const char* vertex : vertices) {
    if (game.asks_playouts()) REQUIRE_FALSE(game.take_answer(only_move(game, "pass", ownership)));
    REQUIRE_FALSE(game.take_answer(only_move(game, vertex, ownership)));
  }
}

TEST_CASE("a quick search that overturns the prior goes on to a full one, whose example weighs more") {
  SelfPlayGame game({Game(5)}, kNoLots, 1);
  play_moves(game, {"C3"}, OwnershipMap(25));
  CHECK(game.next_request().max_visits == 8);
  const Move usual = test::move_at("A1");
  const Move better = test::move_at("B2");
  const Answer surprise{{.candidates = {{better, 4, 0.1, 0.5, 5}, {usual, 4, 0.9, 0.5, -5}},
                         .score_stdev = 3,
                         .ownership = OwnershipMap(25)},
                        {{usual, 0.9F}, {better, 0.1F}}};
  game.take_answer(surprise);
  CHECK(game.next_request().max_visits == 32);
  game.take_answer(surprise);
  const std::vector<Ply>& plies = game.record().plies;
  REQUIRE(plies.size() == 2);
  CHECK(plies[1].move == better);
  CHECK(plies[1].weight > 4 * plies[0].weight);
}

TEST_CASE("rough moves are no examples, and then the komi is evened") {
  SelfPlayGame game({.game = Game(5), .terms = {7}, .rough_moves = 1, .evens_komi = true}, kNoLots, 1);
  CHECK(game.next_request().max_visits == 0);
  play_moves(game, {"C3"}, {});
  CHECK_FALSE(game.record().plies.at(0).is_example);
  game.take_answer({{.score_lead = -18}});
  CHECK(std::abs(game.next_request().komi - 25) < 4);
}

TEST_CASE("a small board is played out, however sure the network is") {
  SelfPlayGame game({Game(4)}, kNoLots, 1);
  play_moves(game, {"B2", "A4", "C3"}, OwnershipMap(16, 1));
  CHECK_FALSE(game.asks_playouts());
  CHECK(game.next_request().max_visits == 4);
}

TEST_CASE("a game restarts shortly before its ownership swung") {
  SelfPlayGame game({.game = Game(4), .terms = {3}, .is_held_out = true}, kNoLots, 1);
  play_moves(game, {"A1", "A4", "B1", "B4", "C1", "C4"}, OwnershipMap(16, 0.5));
  CHECK_FALSE(game.restart());
  play_moves(game, {"D1", "D4", "A2"}, OwnershipMap(16, -0.5));
  const Opening again = game.restart().value();
  CHECK(again.game.moves().size() >= 2);
  CHECK(again.game.moves().size() < 6);
  CHECK(again.terms.komi == 3);
  CHECK(again.is_held_out);
}

TEST_CASE("a group that the network calls alive and the playouts dead is attacked, and the board decides") {
  const Game start = test::game_from(R"(
    . . X . .
    . . X . .
    X X X X X
    O O O X .
    . . O X .)");
  const OwnershipMap all_black(25, 1);
  OwnershipMap alive = all_black;
  for (const char* vertex : {"A1", "B1", "C1", "A2", "B2", "C2"}) alive[test::point_at(vertex).index(5)] = -1;
  SelfPlayGame game({start}, kNoLots, 1);
  play_moves(game, {"pass"}, OwnershipMap(25));
  play_moves(game, {"pass"}, alive);
  REQUIRE(game.asks_playouts());

  SUBCASE("unless they agree") { CHECK(game.take_answer(only_move(game, "pass", alive))); }
  SUBCASE("if they do not") {
    REQUIRE_FALSE(game.take_answer(only_move(game, "pass", all_black)));
    const SearchRequest request = game.next_request();
    CHECK(request.passes_are_final);
    REQUIRE(request.bans.size() == 1);
    for (const char* vertex : {"pass", "E1", "B5"})
      CHECK(std::ranges::count(request.bans[0].moves, test::move_at(vertex)) == 1);
    CHECK(std::ranges::count(request.bans[0].moves, test::move_at("A1")) == 0);

    // Each of these moves gets a full search after its quick one.
    play_moves(game, {"pass", "pass", "pass", "pass"}, alive);
    REQUIRE(game.take_answer(only_move(game, "pass", all_black)));
    CHECK(game.record().ownership == alive);
  }
}

}  // namespace
}  // namespace hayago::selfplay
