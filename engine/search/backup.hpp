// Carries a batch's results up its trail, merging them on the way so that each node is locked once.
#pragma once

#include <random>
#include <vector>

#include "engine/search/trail.hpp"
#include "kernels/batch.hpp"

namespace hayago {

// AMAF sums are 16 bits wide.
inline constexpr int kMaxBatchPlayouts = 0xffff;

// One for each thread.
class Backup {
 public:
  Backup(const Position& root, int leaf_playouts);

  void apply(const Batch& batch, const Trail& trail);

 private:
  // The four counters of an AmafCount for each point, and for the pass.
  using AmafSums = std::vector<std::uint16_t>;

  // Both overwrite `amaf` and return the tally for `mover`.
  Tally merge_node(const Step& into, Color mover, int depth, AmafSums& amaf);
  Tally merge_step(const Step& step, Color mover, int depth, AmafSums& amaf);

  Color root_mover_;
  int points_;
  int leaf_playouts_;
  std::minstd_rand coin_;
  const Batch* batch_ = nullptr;
  const Trail* trail_ = nullptr;
  std::vector<Tally> tallies_;     // By step.
  std::vector<AmafSums> scratch_;  // By depth.
};

}  // namespace hayago
