// What a player of each rank can do.
#pragma once

#include "engine/play/rank.hpp"

namespace hayago {

struct Skill {
  double attention = 0;    // The rate at which it notices a move that nothing draws its eye to.
  double temperature = 1;  // Of its choice among the noticed moves. Near 0 it takes the policy's best.
  int visits = 0;          // If there are any, a search chooses the move, and those two do not matter.
  // The points by which a 19x19 game between such players may yet turn, as seen from its start.
  double swing = 0;
};

Skill skill_of(Rank rank);

}  // namespace hayago
