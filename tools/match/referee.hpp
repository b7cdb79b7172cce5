// Plays one game between two contestants: checks their moves, keeps their clocks and counts the result.
#pragma once

#include "engine/ownership.hpp"
#include "tools/match/contestant.hpp"
#include "tools/match/openings.hpp"
#include "tools/match/schedule.hpp"

namespace hayago::match {

// The board before the opening: empty, or with the handicap.
Game starting_game(const MatchSettings& settings);

// Referees one game at a time.
class Referee {
 public:
  // The backend's playouts tell which stones are dead.
  Referee(const MatchSettings& settings, Backend& backend, const StopFlag& stop)
      : settings_(settings), backend_(backend), sampler_(backend), stop_(stop) {}

  // None if the stop flag cut the game short.
  std::optional<FinishedGame> play(const Fixture& fixture, const Opening& opening, Contestant& black,
                                   Contestant& white);

 private:
  struct Table;

  void play_moves(Table& table, const Opening& opening) const;
  FinishedGame write_up(Table& table);

  const MatchSettings& settings_;
  Backend& backend_;
  OwnershipSampler sampler_;
  const StopFlag& stop_;
};

}  // namespace hayago::match
