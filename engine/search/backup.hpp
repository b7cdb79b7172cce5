// Carries a flight's results up its trail, merging them on the way so that each node is locked once.
#pragma once

#include <random>
#include <vector>

#include "engine/search/expander.hpp"
#include "engine/search/summary.hpp"

namespace hayago {

// AMAF sums are 16 bits wide.
inline constexpr int kMaxFlightPlayouts = 0xffff;

class Backup {
 public:
  Backup(const SearchPlan& plan, Tree& tree, const Trail& trail, Arrival arrival);

  void apply(LineSums& sums);
  // The model's last answer.
  const Evaluation& evaluation() const { return decoded_; }

 private:
  // The four counters of an AmafCount for each point, and for the pass. Empty if the search keeps none.
  using AmafSums = std::vector<std::uint16_t>;

  void prepare_nodes();
  void answer_node(const Query& query);
  std::span<const float> ownership_in(const Evaluation& evaluation) const;  // Empty unless it is collected.
  // These return the results for `mover`. The first two overwrite `amaf`, and the last adds to it.
  Tally merge_node(const Step& into, Color mover, int depth, AmafSums& amaf);
  Tally merge_step(int index, Color mover, int depth, AmafSums& amaf);
  Sums merge_playouts(const Step& step, Color mover, AmafSums& amaf);
  // For the player to move in the query's position.
  Sums take_value(const Query& query, const Verdict& verdict, std::span<const float> ownership, int visits);
  Sums end_visits(int index);
  void adopt(Edge edge, Node& child) const;
  bool has_own_sums(const Step& step, int depth) const;

  const SearchPlan& plan_;
  Tree& tree_;

  const Trail& trail_;
  Arrival arrival_;
  bool collects_amaf_;
  Evaluation decoded_;
  Expander expander_;
  std::minstd_rand coin_;
  LineSums* line_ = nullptr;      // Of the step in hand.
  std::vector<Tally> tallies_;    // By step.
  std::vector<Node*> new_nodes_;  // By step.
  std::vector<void*> memory_;     // For the nodes that are still to be made, the next one last.
  std::array<AmafSums, kMaxPathLength + 1> scratch_;  // By depth.
};

}  // namespace hayago
