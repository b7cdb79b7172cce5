// Clocks, and the time that a move gets.
#include <doctest/doctest.h>

#include "engine/play/time_control.hpp"

namespace hayago {
namespace {

constexpr MoveDelays kDelays{.lag = 0.1, .overrun = 0.005};

bool reads(const GameClock& clock, double seconds, int count) {
  return clock.reading().seconds == doctest::Approx(seconds) && clock.reading().count == count;
}

// Plays moves that are all unclear, each late by `delay`, on a board that never fills beyond three quarters.
// Returns the seconds spent thinking, or -1 for a loss on time.
double think_through_game(const TimeControl& control, int size, int moves, double delay) {
  GameClock clock(control);
  Board board(size);
  double thought = 0;
  for (int move = 0; move < moves; ++move) {
    const TimeBudget budget = plan_time(clock, board, kDelays);
    if (!clock.spend(budget.limit + delay)) return -1;
    thought += budget.limit;
    for (const int index : {2 * move, 2 * move + 1}) {
      if (4 * index < 3 * size * size) board.set(Point::from_index(index, size), Color::kBlack);
    }
  }
  return thought;
}

TEST_CASE("time settings that mean no clock, or no overtime") {
  CHECK(TimeControl::canadian(0, 1, 0).system == TimeSystem::kNone);
  CHECK(TimeControl::canadian(0, 0, 0).system == TimeSystem::kNone);
  CHECK(TimeControl::canadian(60, 0, 0) == TimeControl::absolute(60));
  CHECK(TimeControl::byo_yomi(60, 10, 0) == TimeControl::absolute(60));
  CHECK(GameClock().spend(1e9));
}

TEST_CASE("a Canadian clock carries main time into a period, and renews it") {
  GameClock clock(TimeControl::canadian(10, 30, 2));
  CHECK(clock.spend(4));
  CHECK(reads(clock, 6, 0));
  CHECK(clock.spend(16));
  CHECK(reads(clock, 20, 1));
  CHECK(clock.spend(19));
  CHECK(reads(clock, 30, 2));
  CHECK_FALSE(clock.spend(31));
}

TEST_CASE("a byo-yomi clock loses a period only by overstepping it") {
  GameClock clock(TimeControl::byo_yomi(5, 10, 3));
  CHECK(clock.spend(14));
  CHECK(reads(clock, 10, 3));
  CHECK(clock.spend(25));
  CHECK(reads(clock, 10, 1));
  CHECK_FALSE(clock.spend(11));
}

TEST_CASE("the largest counts of stones and periods do no harm") {
  constexpr int kMost = std::numeric_limits<int>::max();
  GameClock periods(TimeControl::byo_yomi(0, 1, kMost));
  CHECK(periods.spend(2e9 + 0.5));
  CHECK(periods.count() == kMost - 2'000'000'000);
  const TimeBudget budget = plan_time(GameClock(TimeControl::canadian(0, kMost, kMost)), Board(9), {});
  CHECK(budget.limit == doctest::Approx(2.25));
}

TEST_CASE("a Fischer clock gains up to its cap") {
  GameClock clock(TimeControl::fischer(20, 5, 22, 15));
  CHECK(clock.spend(1));
  CHECK(reads(clock, 22, 0));
  CHECK(clock.spend(10));
  CHECK(reads(clock, 17, 0));
  CHECK_FALSE(clock.spend(16));
}

TEST_CASE("time_left overrules the own clock, and reveals one that was not announced") {
  GameClock clock(TimeControl::canadian(60, 30, 5));
  clock.set({12, 3});
  CHECK(clock.time_to_flag() == 12);
  clock.set({7, 0});
  CHECK(clock.time_to_flag() == 37);

  GameClock unannounced;
  unannounced.set({0, 0});
  CHECK(plan_time(unannounced, Board(19), kDelays).limit == 0);
  unannounced.restart();
  CHECK(unannounced.time_to_flag() == kForever);
}

TEST_CASE("no clock is lost, and each is used") {
  for (const int size : {9, 19}) {
    CAPTURE(size);
    const int moves = size * size * 10 / 9 - 1;  // 400 on 19x19.
    CHECK(think_through_game(TimeControl::absolute(10), size, moves, kDelays.overrun) > 4);
    CHECK(think_through_game(TimeControl::absolute(300), size, moves / 2, kDelays.total()) > 200);
    CHECK(think_through_game(TimeControl::canadian(0, 1, 1), size, moves, kDelays.total()) > 0.7 * moves);
    CHECK(think_through_game(TimeControl::canadian(30, 10, 25), size, moves, kDelays.total()) > 0.25 * moves);
    CHECK(think_through_game(TimeControl::byo_yomi(30, 5, 1), size, moves, kDelays.total()) > 4 * moves);
    CHECK(think_through_game(TimeControl::fischer(10, 1), size, moves, kDelays.total()) > 0.8 * moves);
    CHECK(think_through_game(TimeControl::fischer(10, 0.01), size, moves, kDelays.overrun) > 4);
    CHECK(think_through_game(TimeControl::fischer(60, 5, 60, 2), size, moves, kDelays.total()) > 1.5 * moves);
  }
}

TEST_CASE("unclear moves get more time, and decided ones less") {
  const TimeBudget budget{.target = 1, .limit = 2.5, .can_save = true};
  const auto progress = [](std::uint64_t best, std::uint64_t runner_up) {
    return SearchProgress{.visits = 1000,
                          .best_visits = best,
                          .runner_up_visits = runner_up,
                          .best_win_rate = 0.6,
                          .runner_up_win_rate = 0.5};
  };
  CHECK(should_keep_thinking(budget, progress(500, 100), 0.6, 0.6));
  CHECK_FALSE(should_keep_thinking(budget, progress(900, 50), 0.6, 0.6));
  CHECK(should_keep_thinking({1, 1, false}, progress(900, 50), 0.6, 0.6));
  CHECK_FALSE(should_keep_thinking(budget, progress(500, 100), 1.1, 1.1));
  CHECK(should_keep_thinking(budget, progress(450, 400), 1.1, 1.1));
  CHECK_FALSE(should_keep_thinking(budget, progress(450, 400), 2.5, 2.5));
  CHECK(should_keep_thinking({}, progress(1000, 0), 1e6, 1e6));
}

}  // namespace
}  // namespace hayago
