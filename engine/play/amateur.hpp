// Thinks as a player of some rank does.
//
// It takes one look by the network, with fixed settings. Its strength thus depends on neither the options nor
// the hardware.
#pragma once

#include <random>
#include <span>

#include "engine/play/rank.hpp"
#include "engine/search/scheduler.hpp"
#include "engine/search/search.hpp"

namespace hayago {

// Chooses as a person does who sees only part of the board: the best of the moves that catch the eye.
// `policy` is not empty, and has its best move first. The ownership is the mover's, by Point::index. A pass
// is chosen only if it is the best.
Move choose_noticed_move(const Position& position, std::span<const MovePrior> policy,
                         std::span<const float> ownership, const Skill& skill, std::mt19937_64& random);

class Amateur {
 public:
  struct Thought {
    SearchReport report;            // The chosen move comes first.
    std::vector<MovePrior> policy;  // The best first.
    bool looks_open = false;
    bool sees_end = false;  // Whether passing has crossed its mind.
  };

  explicit Amateur(std::uint64_t seed);

  // The evaluator's network must have a value head.
  Thought think(Scheduler& scheduler, SearchRequest request, const Skill& skill);

 private:
  Search search_;
  std::mt19937_64 random_;
};

}  // namespace hayago
