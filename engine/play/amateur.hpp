// Thinks as a player of some rank does.
//
// It has a search of its own, with fixed settings and the network alone, which makes one visit at a
// time. Its strength thus depends on neither the options nor the hardware.
#pragma once

#include <functional>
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
    SearchReport report;  // The chosen move comes first.
    std::uint64_t evaluations = 0;
    std::vector<MovePrior> policy;  // The best first.
    bool looks_open = false;
    bool sees_end = false;  // Whether passing has crossed its mind.
  };

  explicit Amateur(std::uint64_t seed);

  // The evaluator's network must have a value head. `may_go_on` is asked before each evaluation but the
  // first.
  Thought think(Scheduler& scheduler, SearchRequest request, const Skill& skill,
                const std::function<bool()>& may_go_on);

 private:
  Search search_;

  std::mt19937_64 random_;
};

}  // namespace hayago
