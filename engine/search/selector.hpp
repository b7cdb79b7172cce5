// Shares out a node's visits among its moves by PUCT. docs/architecture.md gives the formula.
#pragma once

#include <vector>

#include "engine/search/plan.hpp"
#include "engine/search/tree.hpp"

namespace hayago {

struct Share {
  Edge edge;
  int visits = 0;
};

// One for each thread.
class Selector {
 public:
  explicit Selector(const SearchPlan& plan) : plan_(plan) {}

  // Picks `visits` times, marking each pick as pending, and appends one share for each move picked. The
  // caller holds the node's lock.
  void share_out(Node& node, int visits, std::vector<Share>& shares);
  // Of the last node's result.
  float spread() const { return spread_; }

 private:
  // A move's value is its worth over its evidence. A pending visit adds to the evidence alone.
  struct Appraisal {
    Edge edge;
    float worth;
    float evidence;
    float visits;
    float urgency;
  };

  std::span<Appraisal> appraise(Node& node, int visits);
  float urgency(const Appraisal& move) const;

  const SearchPlan& plan_;
  // At the node in hand.
  float spread_ = 0;
  float exploration_ = 0;
  std::vector<Appraisal> moves_;
};

}  // namespace hayago
