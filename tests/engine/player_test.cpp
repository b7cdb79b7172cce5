// The player's decisions, and its use of time.
#include "engine/play/player.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "engine/go/handicap.hpp"
#include "engine/model/model.hpp"
#include "engine/play/komi.hpp"
#include "engine/play/request.hpp"
#include "tests/engine/games.hpp"
#include "tests/engine/table.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/network.hpp"

namespace hayago::test {
namespace {

TEST_CASE("a seeded game repeats on any clock, and ends in two passes") {
  const auto self_play = [](double batch_seconds) {
    Table table(with_playouts(150));
    table.device->batch_seconds = batch_seconds;
    Game game(7);
    while (game.consecutive_passes() < 2) {
      REQUIRE(game.moves().size() < 200);
      CHECK(table.play_move(game).playouts == 150);
    }
    return game.history();
  };
  CHECK(self_play(0) == self_play(100));
}

TEST_CASE("a new game takes a seed") {
  Table table(with_playouts(50));
  const auto score_with = [&](std::uint64_t seed) {
    table.player.new_game(seed);
    return table.player.genmove(Game(7), kBlack).report.score_stdev;
  };
  const double first = score_with(5);
  CHECK(score_with(6) != first);
  CHECK(score_with(5) == first);
}

TEST_CASE("it passes when the game is over, ahead or behind, first or second") {
  for (const RuleSet rules : {RuleSet::kChinese, RuleSet::kJapanese}) {
    for (const std::string last_moves : {"b", "w", "b pass", "w pass"}) {
      INFO(rule_set_name(rules), " ", last_moves);
      Game game = game_from(kFinished, 0.5, rules);
      play(game, last_moves);
      CHECK(Table(with_playouts(600)).move_for(game) == "pass");
    }
  }
}

TEST_CASE("analysis ends a finished game as play does, with the count") {
  Game game = game_from(kFinished, 5.5, RuleSet::kJapanese);
  play(game, "w pass");
  for (const auto& weights : {embedded_weights(), weights_with(network_of_influence())}) {
    Table table({.seed = 1, .move = {.visits = 30}}, 0, weights);
    const double count = table.player.final_score(game);
    SearchReport streamed;
    table.player.analyze(game, kBlack,
                         {.should_stop = [&] { return !streamed.candidates.empty(); },
                          .report = [&](const SearchReport& report) { streamed = report; },
                          .report_interval = 0});
    for (const SearchReport& report :
         {streamed, table.player.evaluate(game, kBlack), table.player.genmove(game, kBlack).report}) {
      CHECK(report.candidates.front().move.is_pass());
      CHECK(report.candidates.front().visits > 0);
      CHECK(report.score_lead == count);
      CHECK(report.win_rate == 1);
    }
    CHECK_FALSE(table.player.evaluate(game, kBlack, {.bans = {{kBlack, {Move::pass()}}}})
                    .candidates[0]
                    .move.is_pass());
  }
}

TEST_CASE("it plays on after an early pass") {
  for (const char* moves : {"pass", "E5 pass", "E5 C3 G7 pass"}) {
    Game game(9);
    play(game, moves);
    CHECK(Table(with_playouts(200)).move_for(game) != "pass");
  }
}

TEST_CASE("it fills the last dame, and closes a border before it passes") {
  for (const std::string gap : {"E5", "E9"}) {
    Game game = game_from(kFinished, 8.5);
    Board board = game.board();
    board.set(point_at(gap), std::nullopt);
    game.set_up(board, kBlack);
    CHECK(Table(with_playouts(1000)).move_for(game) == gap);
  }
}

TEST_CASE("after a pass it takes the points that are left, however far ahead it is") {
  for (const auto& [rules, expected] : {std::pair{RuleSet::kChinese, "E5"}, {RuleSet::kJapanese, "pass"}}) {
    Game game = game_from(kFinished, -20, rules);
    Board board = game.board();
    board.set(point_at("E5"), std::nullopt);
    game.set_up(board, kWhite);
    play(game, "pass");
    CHECK(Table(with_playouts(600)).move_for(game) == expected);
  }
}

TEST_CASE("it does not spend a period on answering a pass, nor days on a move") {
  Table table(with_playouts(std::nullopt));
  table.device->batch_seconds = 0.02;
  table.player.set_time_control(TimeControl::byo_yomi(0, 30, 3));
  Game game = game_from(kFinished);
  play(game, "w pass");
  const Decision decision = table.player.genmove(game, kBlack);
  CHECK(decision.move.is_pass());
  CHECK(decision.seconds < 1.5);

  table.device->batch_seconds = 1;
  table.player.set_time_control(TimeControl::byo_yomi(0, 86'400, 1));
  CHECK(table.player.genmove(Game(5), kBlack).seconds == kMaxSecondsPerMove);
}

TEST_CASE("a short clock keeps the network until its last instants") {
  const Game game(19);
  Table table({.seed = 1, .move = {.visits = 2}}, 0, weights_with(network_of_influence()));
  table.player.set_time_control(TimeControl::absolute(10));
  for (const double seconds : {10.0, 0.5}) {
    table.player.set_time_left(kBlack, seconds, 0);
    CHECK(table.player.genmove(game, kBlack).report.model_lead.has_value());
  }

  table.device->fail(SimulatedDevice::Call::kEvaluate, 0);
  table.player.set_time_left(kBlack, 0.1, 0);
  CHECK(table.player.genmove(game, kBlack).move.point().line(19) > 2);
  CHECK(table.notices.empty());
}

TEST_CASE("in time trouble it answers a pass with a pass only if the game is over") {
  for (const auto& weights : {embedded_weights(), weights_with(*embedded_network())}) {
    for (const double seconds : {3.0, 0.3, 0.0}) {
      INFO(seconds);
      Table table({.seed = 1}, 0, weights);
      table.player.set_time_control(TimeControl::absolute(3));
      for (const char* moves : {"D4 pass", "D4 Q16 D16 Q4 K10 pass"}) {
        Game game(19);
        play(game, moves);
        table.player.set_time_left(kBlack, seconds, 0);
        CHECK(table.move_for(game) != "pass");
      }
      if (seconds == 0) continue;
      Game finished = game_from(kFinished);
      play(finished, "w pass");
      table.player.set_time_left(kBlack, seconds, 0);
      CHECK(table.move_for(finished) == "pass");
    }
  }
}

TEST_CASE("a large board that was open at the last turn needs no playouts to show that it still is") {
  const EngineOptions options{.search = {.tuning = {.value_weight = 1}}, .seed = 1, .move = {.visits = 2}};
  Table table(options, 0, weights_with(*embedded_network()));
  const auto runs_playouts = [&](Game& game) {
    const double before = table.device->now();
    table.play_move(game);
    return table.device->now() > before;
  };
  const auto opening = [](int size) {
    Game game(size);
    for (int row = 1; row < size - 1; row += 2) {
      for (int column = 1; column < size - 1; column += 2)
        game.play(game.to_move(), Move(Point{row, column}));
    }
    return game;
  };
  for (const int size : {11, 15}) {
    Game game = opening(size);
    CHECK(runs_playouts(game));
    play(game, "A1");
    CHECK(runs_playouts(game) == (size == 11));
    play(game, "A3 A5 A7");
    CHECK(runs_playouts(game));
  }
}

TEST_CASE("a game with the network's values ends in two passes, at the visits asked for") {
  EngineOptions options{.search = {.prior = PriorSource::kNetwork}, .seed = 1, .move = {.visits = 12}};
  Table table(options, 0, weights_with(network_of_influence()));
  Game game(5);
  CHECK(table.play_move(game).visits == 12);
  while (game.consecutive_passes() < 2) {
    REQUIRE(game.moves().size() < 150);
    table.play_move(game);
  }
}

TEST_CASE("analysis has the real komi, also after a move under dynamic komi") {
  Game game(9, 0.5);
  game.place_handicap(fixed_handicap(9, 5));
  Table table(with_playouts(300));
  CHECK(table.player.genmove(game, kWhite, {}, MoveMode::kRegression).report.win_rate > 0.2);
  int polls = 0;
  CHECK(table.player.analyze(game, kWhite, {.should_stop = [&] { return ++polls == 300; }}).win_rate < 0.15);
  CHECK(table.player.genmove(game, kWhite, {.keeps_real_komi = true}).extra_komi == 0);
}

TEST_CASE("it answers a threat inside its own territory") {
  Game game = game_from(R"(
    . . . X O . .
    . X . X O O .
    X X X X O . O
    O O O O O O .
    X X X X O . O
    X X X X O O .
    . . . X O . .)",
                        -5, RuleSet::kJapanese);
  CHECK(Table(with_playouts(1000)).move_for(game) == "B1");
}

TEST_CASE("it captures dead stones under Tromp-Taylor rules and in cleanup, and no more") {
  for (const MoveMode mode : {MoveMode::kPlay, MoveMode::kCleanup}) {
    Game game =
        game_from(kFinished, 0.5, mode == MoveMode::kPlay ? RuleSet::kTrompTaylor : RuleSet::kJapanese);
    play(game, "w pass");
    Table(with_playouts(300)).play_until_pass(game, mode);
    CHECK(game.prisoners(kBlack) == 1);
    CHECK(game.board().stone_count(kBlack) == parse_diagram(kFinished).stone_count(kBlack) + 2);
  }
}

TEST_CASE("cleanup leaves a seki and the last eyes alone") {
  for (const Color color : {kBlack, kWhite}) {
    const Game game = game_from(R"(
      X . X . X X X
      X X X X X X X
      X X X X X X X
      X X X X X X X
      X X X X X X X
      O O O O O O X
      . X X X . O X)",
                                32.5 + (color == kBlack ? -1 : 1));
    CHECK(Table(with_playouts(300)).player.genmove(game, color, {}, MoveMode::kCleanup).move.is_pass());
  }
}

TEST_CASE("the score follows komi") {
  Table table(with_playouts(100));
  Game game = game_from(kFinished, 7.5);
  CHECK(table.player.final_score(game) == 1.5);
  const double time = table.device->now();
  game.set_komi(9);
  CHECK(table.player.final_score(game) == 0);
  CHECK(table.device->now() == time);
}

TEST_CASE("a record that stops early is estimated, and a game that has ended is counted") {
  Table table(with_playouts(100), 0, weights_with(*embedded_network()));
  Game game(9, 6.5, Rules::of(RuleSet::kJapanese));
  play(game, "E5");
  CHECK(std::abs(table.player.final_score(game)) < 10);
  play(game, "pass pass");
  CHECK(table.player.final_score(game) == 73.5);
}

TEST_CASE("it resigns a lost game, but not a nine-stone game at move one") {
  Game lost(7, 60);
  play(lost, "D4 C3 D3 C4 C5 B5 C6 D2");
  EngineOptions options = with_playouts(200);
  Table table(options);
  CHECK(table.move_for(lost) == "resign");
  CHECK_FALSE(table.player.genmove(lost, kBlack, {}, MoveMode::kRegression).resigns);
  options.move.resign_threshold = 0;
  table.player.set_options(options);
  CHECK(table.move_for(lost) != "resign");

  Game handicap(19, 0.5);
  handicap.place_handicap(fixed_handicap(19, 9));
  const Decision decision = Table(with_playouts(200)).player.genmove(handicap, kWhite);
  CHECK_FALSE(decision.resigns);
  CHECK(decision.extra_komi > 40);
  CHECK(decision.report.win_rate > 0.2);
}

TEST_CASE("a leader's charge follows its win rate, and stays below its lead") {
  const auto next_extra = [](double extra, double win_rate, double lead) {
    Game game(9);
    play(game, "E5");
    DynamicKomi komi;
    komi.update(game, kWhite, extra, {.win_rate = win_rate, .score_lead = lead, .score_stdev = 20});
    play(game, "C3 G7");
    return komi.extra(game, kWhite);
  };
  CHECK(next_extra(-10, 0.95, 30) == -15);
  CHECK(next_extra(-10, 0.8, 30) == -10);
  CHECK(next_extra(-10, 0.6, 30) == -7);
  CHECK(next_extra(-10, 0.4, 30) == 0);
  CHECK(next_extra(-10, 1, 13) == -11);
}

TEST_CASE("a leader is charged komi for its next move only") {
  Game game(9);
  DynamicKomi komi;
  komi.update(game, kBlack, 20, {.win_rate = 0.8, .score_lead = 30});
  play(game, "E5 C3");
  CHECK(komi.extra(game, kBlack) == 20);
  CHECK(komi.extra(game, kWhite) == 0);
  game.set_komi(20);
  CHECK(komi.extra(game, kBlack) == 0);
  game.set_komi(kDefaultKomi);
  play(game, "G7 C7");
  CHECK(komi.extra(game, kBlack) == 0);
}

TEST_CASE("the search's komi under territory rules stays the same while the players alternate") {
  Game game(9, 6.5, Rules::of(RuleSet::kJapanese));
  play(game, "A2 A1 B1");
  CHECK(area_komi(game, kWhite) == 7);
  play(game, "E5");
  CHECK(area_komi(game, kBlack) == 7);
  play(game, "C3 pass");
  CHECK(area_komi(game, kBlack) == 8);
}

TEST_CASE("400 moves fit in 10 seconds of absolute time") {
  Table table(with_playouts(std::nullopt));
  table.device->batch_seconds = 0.004;
  table.player.set_time_control(TimeControl::absolute(10));
  Game game(19);
  double own_time = 0;
  for (int move = 0; move < 400; ++move) {
    const double before = table.device->now();
    const Decision decision = table.player.genmove(game, kBlack);
    own_time += table.device->now() - before;
    // The board fills at half the usual pace, so the game is twice as long as the player expects.
    if (game.check(game.to_move(), decision.move) == Legality::kLegal)
      game.play(game.to_move(), decision.move);
  }
  CHECK(own_time > 5);
  CHECK(own_time < 10);
}

TEST_CASE("with no time left it moves at its first result, and with no clock it takes the default") {
  Table table(with_playouts(std::nullopt));
  table.device->batch_seconds = 0.05;
  const Game game(9);
  CHECK(table.player.genmove(game, kBlack).seconds == doctest::Approx(kDefaultSecondsPerMove).epsilon(0.3));
  table.player.set_time_control(TimeControl::absolute(60));
  table.player.set_time_left(kBlack, 0, 0);
  const Decision decision = table.player.genmove(game, kBlack);
  CHECK(decision.seconds <= 0.05 + 1e-9);
  CHECK_FALSE(decision.move.is_pass());
  table.player.new_game();
  CHECK(table.player.game_clock(kBlack).main_time() == 60);
}

TEST_CASE("an analysis reports at its interval until it is stopped") {
  Table table(with_playouts(10));
  table.device->batch_seconds = 0.125;
  int reports = 0;
  const SearchReport last = table.player.analyze(Game(5), kBlack,
                                                 {.should_stop = [&] { return reports == 3; },
                                                  .report = [&](const SearchReport&) { ++reports; },
                                                  .report_interval = 1,
                                                  .ownership = true});
  CHECK(table.device->now() == doctest::Approx(3).epsilon(0.1));
  CHECK(last.ownership.size() == 25);
}

TEST_CASE("pondering ends by itself, and starts afresh after a move") {
  Table table(with_playouts(1));
  table.device->batch_seconds = 10;
  const Game game(5);
  const auto seconds_pondered = [&](int polls) {
    const double start = table.device->now();
    table.player.ponder(game, [&] { return --polls == 0; });
    return table.device->now() - start;
  };
  const double first = seconds_pondered(20);
  CHECK(first == doctest::Approx(200).epsilon(0.1));
  CHECK(seconds_pondered(1000) == kMaxPonderSeconds - first);
  CHECK(seconds_pondered(1000) == 0);
  table.player.genmove(game, kBlack);
  CHECK(seconds_pondered(1000) == kMaxPonderSeconds);
}

}  // namespace
}  // namespace hayago::test
