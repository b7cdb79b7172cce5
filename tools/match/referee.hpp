// Plays one game between two contestants: checks their moves, keeps their clocks and counts the result.
#pragma once

#include <memory>
#include <optional>

#include "engine/go/game.hpp"
#include "engine/life/estimator.hpp"
#include "tools/match/contestant.hpp"
#include "tools/match/schedule.hpp"

namespace hayago::match {

// The board before the opening: empty, or with the handicap.
Game starting_game(const MatchSettings& settings);

// Referees one game at a time. Its own playouts come out the same on every backend. If the backend fails, it
// goes on with the CPU or throws BackendError, as the evaluator allows.
class Referee {
 public:
  Referee(const MatchSettings& settings, const std::shared_ptr<Evaluator>& evaluator, const StopFlag& stop)
      : settings_(settings), evaluator_(evaluator), estimator_(evaluator), stop_(stop) {}

  // None if the stop flag cut the game short.
  std::optional<FinishedGame> play(const Fixture& fixture, const Opening& opening, Contestant& black,
                                   Contestant& white);

 private:
  struct Table;

  void play_moves(Table& table, const Opening& opening) const;
  FinishedGame write_up(Table& table);

  const MatchSettings& settings_;
  std::shared_ptr<Evaluator> evaluator_;
  StatusEstimator estimator_;
  const StopFlag& stop_;
};

}  // namespace hayago::match
