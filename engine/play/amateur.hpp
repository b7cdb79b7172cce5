// Thinks as a player of some rank does.
//
// It has a search of its own, with fixed settings and the network alone, which makes one visit at a
// time. Its strength thus depends on neither the options nor the hardware.
#pragma once

#include <functional>
#include <memory>
#include <random>

#include "engine/play/skill.hpp"
#include "engine/search/scheduler.hpp"

namespace hayago {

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
