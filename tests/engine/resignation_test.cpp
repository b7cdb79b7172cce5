// When a player gives up, from made-up searches.
#include <doctest/doctest.h>

#include "engine/go/handicap.hpp"
#include "engine/play/player.hpp"
#include "tests/engine/games.hpp"

namespace hayago::test {
namespace {

// Resigning goes by the number of moves alone, so passes can stand in for them.
Game game_at_move(int moves, int handicap = 0) {
  Game game(19);
  if (handicap > 0) game.place_handicap(fixed_handicap(19, handicap));
  game.declare_handicap(handicap);
  for (int move = 0; move < moves; ++move) play(game, "pass");
  return game;
}

Decision behind_by(double points, std::uint64_t visits = 1000) {
  return {.move = move_at("A1"),
          .report = {.win_rate = 0.01, .score_lead = -points, .score_stdev = 20},
          .visits = visits};
}

bool resigns_at_once(const Game& game, Color color, const Decision& decision,
                     const MoveOptions& options = {}) {
  return Resignation().is_due(game, color, decision, options);
}

TEST_CASE("White in a handicap game plays on while it can catch up") {
  CHECK(resigns_at_once(game_at_move(60), kWhite, behind_by(30)));
  CHECK_FALSE(resigns_at_once(game_at_move(140, 9), kWhite, behind_by(200)));
  CHECK_FALSE(resigns_at_once(game_at_move(150, 9), kWhite, behind_by(50)));
  CHECK(resigns_at_once(game_at_move(150, 9), kWhite, behind_by(70)));
  CHECK(resigns_at_once(game_at_move(150, 2), kWhite, behind_by(50)));
  CHECK(resigns_at_once(game_at_move(290, 9), kWhite, behind_by(5)));
}

TEST_CASE("a player who charges itself komi goes by the real lead") {
  const auto resigns = [](double points) {
    Decision decision = behind_by(points);
    decision.extra_komi = 30;
    return resigns_at_once(game_at_move(100, 6), kBlack, decision);
  };
  CHECK_FALSE(resigns(-10));
  CHECK_FALSE(resigns(10));
  CHECK(resigns(40));
}

TEST_CASE("short searches resign after several hopeless turns in a row") {
  Game game = game_at_move(100);
  Resignation resignation;
  const auto turns_until_resigning = [&](const Decision& decision) {
    int turns = 1;
    for (; turns < 20 && !resignation.is_due(game, kBlack, decision, {}); ++turns) play(game, "pass pass");
    return turns;
  };
  Decision decision = behind_by(40, 10);
  CHECK(turns_until_resigning(decision) == 10);

  decision.used_values = true;
  CHECK_FALSE(resignation.is_due(game, kBlack, {.report = {.win_rate = 0.5}}, {}));
  CHECK(turns_until_resigning(decision) == 4);
  game.undo();
  CHECK(turns_until_resigning(decision) == 4);
}

TEST_CASE("a weaker rank needs a larger loss to resign, and any leaves a close game to be counted") {
  const Game game = game_at_move(120);
  CHECK(resigns_at_once(game, kBlack, behind_by(45), {.rank = kStrongestRank}));
  CHECK_FALSE(resigns_at_once(game, kBlack, behind_by(45), {.rank = kWeakestRank}));
  CHECK(resigns_at_once(game, kBlack, behind_by(120), {.rank = kWeakestRank}));
  CHECK_FALSE(resigns_at_once(game_at_move(300), kBlack, behind_by(5), {.rank = kStrongestRank}));
}

}  // namespace
}  // namespace hayago::test
