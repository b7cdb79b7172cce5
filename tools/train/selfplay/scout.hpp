// Finds the fights that the network misjudges, so that searched games can start there.
#pragma once

#include "tools/train/selfplay/answer.hpp"

namespace hayago::selfplay {

// Plays an opening to the end a few times by the policy alone, at a fiftieth of a searched game's cost.
// Nothing is learnt from those games. They only show where the network changes its mind, or the playouts
// overrule it.
class Scout {
 public:
  Scout(Opening opening, int games, std::uint64_t seed);

  // If so, the next request is for a search by playouts alone.
  bool asks_playouts() const;
  SearchRequest next_request() const;
  // Takes the answer to the last request. After the last game it gives an opening: a little before the
  // greatest swing of all.
  std::optional<Opening> take_answer(const Answer& answer);

 private:
  struct Trip {
    Game game;
    int moves = 0;        // Since the opening.
    OwnershipMap belief;  // A running mean of the ownership.
    int settled_moves = 0;
    double swing = 0;  // The greatest so far.
    int swung_move = 0;
  };

  Opening opening_before(const Trip& trip);

  Opening opening_;
  int games_left_;
  Random random_;
  Trip trip_;
  std::optional<Trip> best_;
};

}  // namespace hayago::selfplay
