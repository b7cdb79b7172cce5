// When to give up.
#pragma once

#include <array>

#include "engine/go/game.hpp"
#include "engine/play/decision.hpp"
#include "engine/play/options.hpp"

namespace hayago {

class Resignation {
 public:
  // Takes note of the thinking behind `player`'s move, and says whether to resign in its place.
  bool is_due(const Game& game, Color player, const Decision& decision, const MoveOptions& options);

 private:
  // A player's latest turns, all of which looked hopeless.
  struct Streak {
    std::uint64_t visits = 0;
    std::size_t move_number = 0;
  };

  std::array<Streak, 2> streaks_;
};

}  // namespace hayago
