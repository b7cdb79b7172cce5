// Dynamic komi.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "engine/go/game.hpp"
#include "engine/search/request.hpp"

namespace hayago {

// Moves played, or stones set up, for each point of the board; handicap stones aside.
double game_progress(const Game& game);

// Where nearly every playout is won or lost, all moves look alike. Extra komi moves the goal back into reach:
// White in a handicap game is given points that it has yet to earn, and a player far ahead is charged some.
class DynamicKomi {
 public:
  // Positive if charged to Black.
  double extra(const Game& game, Color player) const;
  // Takes note of the search for `player`'s move, for its next one.
  void update(const Game& game, Color player, double extra, const SearchReport& report);

 private:
  struct Charge {
    double points = 0;
    // Which game, and where in it.
    std::size_t move_number = 0;
    std::uint64_t hash = 0;
    double komi = 0;
  };

  std::optional<double> current_charge(const Game& game, Color player) const;

  std::array<std::optional<Charge>, 2> charges_;
};

}  // namespace hayago
