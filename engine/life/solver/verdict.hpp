// What can be said of a fight without reading.
#pragma once

#include <optional>

#include "engine/life/solver/fight.hpp"

namespace hayago::solve {

struct Verdict {
  std::optional<Side> winner;
  Bits zone = 0;  // If there is one: the loser's stones could be added anywhere else in vain.
  // Otherwise:
  Bits safe = 0;       // The attacker's stones that cannot be cut off from the outside.
  Bits reach = 0;      // Where the group could extend to.
  Bits eye_space = 0;  // Where it could have a real eye.
};

// The group lives once part of it has escaped or passes Benson's test. It is dead once it is shut in without
// room for two eyes.
Verdict judge(const Fight& fight);

}  // namespace hayago::solve
