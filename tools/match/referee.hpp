// Plays one game between two contestants: checks their moves, keeps their clocks and counts the result.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/go/game.hpp"
#include "engine/go/scoring.hpp"
#include "engine/life/estimator.hpp"
#include "tools/match/contestant.hpp"
#include "tools/match/schedule.hpp"

namespace hayago::match {

// The referee's own playouts, which come out the same on every backend. One thread uses a judge at a time. If
// the backend fails, it goes on with the CPU or throws BackendError, as the evaluator allows.
class Judge {
 public:
  explicit Judge(const std::shared_ptr<Evaluator>& evaluator)
      : evaluator_(evaluator), estimator_(evaluator) {}

  FinalStatus final_status(const Game& game);
  // Black's share of plain playouts after each move.
  std::vector<std::optional<double>> win_rates(const Game& game);

 private:
  std::shared_ptr<Evaluator> evaluator_;
  StatusEstimator estimator_;
};

// The board before the opening: empty, or with the handicap.
Game starting_game(const MatchSettings& settings);

// Referees one game at a time.
class Referee {
 public:
  Referee(const MatchSettings& settings, Judge judge, const StopFlag& stop)
      : settings_(settings), judge_(std::move(judge)), stop_(stop) {}

  // None if the stop flag cut the game short.
  std::optional<FinishedGame> play(const Fixture& fixture, const Opening& opening, Contestant& black,
                                   Contestant& white);

 private:
  struct Table;

  void play_moves(Table& table, const Opening& opening) const;
  FinishedGame write_up(Table& table);

  const MatchSettings& settings_;
  Judge judge_;
  const StopFlag& stop_;
};

}  // namespace hayago::match
