// Thinks as a player of some rank does.
//
// It has a search of its own, with fixed settings and the network alone, and takes it to the device one
// position at a time. Its strength thus depends on neither the options nor the hardware.
#pragma once

#include <functional>
#include <memory>
#include <random>

#include "engine/play/skill.hpp"
#include "engine/search/evaluator.hpp"
#include "engine/search/search.hpp"

namespace hayago {

class Amateur {
 public:
  struct Thought {
    SearchReport report;  // The chosen move comes first.
    std::uint64_t evaluations = 0;
    bool sees_end = false;  // Whether passing has crossed its mind.
  };

  // The evaluator's network must have a value head.
  Amateur(std::shared_ptr<Evaluator> evaluator, std::uint64_t seed);

  // `may_go_on` is asked before each evaluation but the first. For `patience`, see Evaluator::devices.
  Thought think(SearchRequest request, const Skill& skill, const std::function<bool()>& may_go_on,
                double patience);

 private:
  void run(Backend& backend, const SearchRequest& request, const std::function<bool()>& may_go_on);

  std::shared_ptr<Evaluator> evaluator_;
  Search search_;
  Flight flight_;
  std::mt19937_64 random_;
};

}  // namespace hayago
