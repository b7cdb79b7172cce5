// What a search has found its model to misjudge. A local fight comes up in many lines, and the model errs
// alike in all of them, so what was read out in one corrects new leaves in the others. This is the idea of
// KataGo's subtree value bias.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "engine/search/tally.hpp"

namespace hayago {

// Positions are alike if they share the last two moves, or the last move and the stones around it. There is a
// key for each, and 0 stands for none.
using Likeness = std::array<std::uint32_t, 2>;

Likeness likeness_of(const Start& start);

// Threads may learn and correct at once. One may then undo another's lesson, which does no harm.
class BiasTable {
 public:
  // These two need the table to themselves. It takes no memory until its first search.
  void begin_search(int threads, std::uint64_t max_visits);
  void clear() { entries_.clear(); }

  void prefetch(const Likeness& likeness) const;
  // `below` are new visits under a position that the model gave `first`. Both are for its player to move.
  void learn(const Likeness& likeness, const Estimate& first, const Sums& below);
  // Adds this share of the mean error of each likeness.
  Estimate correct(const Likeness& likeness, Estimate value, double share) const;

 private:
  struct alignas(8) Entry {
    std::uint16_t tag = 0;
    std::uint8_t search = 0;  // The last that added to it.
    std::uint8_t visits = 0;
    // The mean error, in fixed point.
    std::int16_t win_rate = 0;
    std::int16_t lead = 0;
  };

  std::size_t place_of(std::uint32_t key) const { return key & (entries_.size() - 1); }
  Entry find(std::uint32_t key) const;

  std::vector<std::atomic<Entry>> entries_;
  std::uint8_t search_ = 0;
};

}  // namespace hayago
