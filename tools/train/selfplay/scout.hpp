// Plays by the policy alone, to find the fights that the network misjudges.
#pragma once

#include "tools/train/selfplay/answer.hpp"

namespace hayago::selfplay {

// Makes several trips from an opening to the end of the game, each at a fiftieth of a searched game's cost.
// They show where the network changes its mind or the playouts overrule it, so a searched game can start
// there. They also show what becomes of far more groups than the searched games do.
class Scout {
 public:
  struct News {
    std::optional<Record> trip;      // One that has just ended. It is hasty.
    std::optional<Opening> opening;  // After the last: a little before the greatest swing of them all.
  };

  Scout(Opening opening, int trips, std::uint64_t seed);

  // If so, the next request is for a search by playouts alone.
  bool asks_playouts() const;
  SearchRequest next_request() const;
  // Takes the answer to the last request.
  News take_answer(const Answer& answer);

 private:
  struct Trip {
    Game game;
    Record record;
    OwnershipMap belief;  // A running mean of the ownership.
    int settled_moves = 0;
    double swing = 0;  // The greatest so far.
    int swung_move = 0;
  };

  Trip set_out() const;
  int earnest_moves() const;  // Of the trip in hand, since its rough ones. It is negative during those.
  void play(const std::vector<MovePrior>& priors, OwnershipMap ownership);
  News come_back(const OwnershipMap& by_playouts);
  Opening opening_before(Trip trip);

  Opening opening_;
  int trips_left_;
  Random random_;
  Trip trip_;
  std::optional<Trip> best_;
};

}  // namespace hayago::selfplay
