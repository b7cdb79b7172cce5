// Carries a flight's results up its trail, merging them on the way so that each node is locked once.
#pragma once

#include <random>
#include <vector>

#include "engine/search/expander.hpp"
#include "engine/search/leaf_sums.hpp"

namespace hayago {

// AMAF sums are 16 bits wide.
inline constexpr int kMaxBatchPlayouts = 0xffff;

class Backup {
 public:
  Backup(const SearchPlan& plan, Tree& tree, const Flight& flight, const Trail& trail);

  void apply(LineSums& sums);

 private:
  // The four counters of an AmafCount for each point, and for the pass. Empty if the search keeps none.
  using AmafSums = std::vector<std::uint16_t>;

  const NetworkOutput& output_of(const Query& query) const;
  void answer_node(const Query& query);
  // These return the tally for `mover`. The first two overwrite `amaf`, and the last adds to it.
  Tally merge_node(const Step& into, Color mover, int depth, AmafSums& amaf);
  Tally merge_step(int index, Color mover, int depth, AmafSums& amaf);
  Tally merge_leaves(int index, Color mover, AmafSums& amaf);
  bool has_own_sums(const Step& step, int depth) const;
  Tally with_network_value(Tally tally, const Query& query, double playouts);

  const SearchPlan& plan_;
  Tree& tree_;
  const Flight& flight_;
  const Trail& trail_;
  Expander expander_;
  std::minstd_rand coin_;
  LineSums* line_ = nullptr;                          // Of the step in hand.
  std::vector<Tally> tallies_;                        // By step.
  std::vector<Node*> new_nodes_;                      // By step.
  std::array<AmafSums, kMaxPathLength + 1> scratch_;  // By depth.
};

}  // namespace hayago
