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
  explicit Selector(const SearchPlan& plan)
      : plan_(plan),
        visit_worth_(static_cast<float>(plan.visit_worth)),
        virtual_loss_(static_cast<float>(plan.virtual_loss)) {}

  // Picks `visits` times, marking each pick as pending, and appends one share for each move picked. The
  // caller holds the node's lock.
  void share_out(Node& node, int visits, std::vector<Share>& shares);
  // Of the last node's result.
  float spread() const { return spread_; }

 private:
  // A move's value is its worth over its evidence. A pending visit adds to the evidence alone.
  struct Appraisals {
    Node* page;
    Node::PerMove<float> worth;
    Node::PerMove<float> evidence;
    Node::PerMove<float> visits;
    Node::PerMove<float> urgency;
  };
  struct Contender {
    const Appraisals* page;
    int slot;
    float urgency;
    int share = -1;
  };

  std::span<Appraisals> appraise(Node& node, int visits);
  void appraise_page(Appraisals& moves, const Blend& blend, const Estimate& own, float untried) const;
  void find_contenders(std::span<const Appraisals> pages, int visits);
  // The two terms of a move's urgency, with so many visits pending.
  float value(const Appraisals& moves, int slot, float pending) const;
  float bonus(const Appraisals& moves, int slot, float pending) const;

  const SearchPlan& plan_;
  float visit_worth_;
  float virtual_loss_;
  // At the node in hand.
  float spread_ = 0;
  float exploration_ = 0;
  std::vector<Appraisals> pages_;
  std::vector<Contender> contenders_;
};

}  // namespace hayago
