// Plays one game between two contestants: checks their moves, keeps their clocks and counts the result.
#pragma once

#include "tools/match/contestant.hpp"
#include "tools/match/judge.hpp"
#include "tools/match/openings.hpp"
#include "tools/match/schedule.hpp"

namespace hayago::match {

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
