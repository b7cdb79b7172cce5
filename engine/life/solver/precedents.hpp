// Recent proofs, which hold for any position that has the same stones in their zone. Without them, every
// forcing exchange elsewhere would double the work.
#pragma once

#include <vector>

#include "engine/life/solver/table.hpp"

namespace hayago::solve {

class Precedents {
 public:
  const Finding* find(const State& state, Cell last) const {
    if (state.ko != kPass) return nullptr;
    for (const Precedent& precedent : shelves_[state.mover][last].precedents) {
      const auto& [finding, then] = precedent;
      const Bits changed = (state.stones[0] ^ then.stones[0]) | (state.stones[1] ^ then.stones[1]);
      if ((changed & finding.zone) != 0 || state.group != then.group) continue;
      if (!finding.on_terms || (state.terms == then.terms && state.attacker_passed == then.attacker_passed)) {
        return &finding;
      }
    }
    return nullptr;
  }

  void add(const State& state, Cell last, const Finding& finding) {
    if (state.ko != kPass || finding.work < kLeastWork) return;
    auto& [precedents, oldest] = shelves_[state.mover][last];
    if (precedents.size() < kShelfSize) {
      precedents.push_back({finding, state});
    } else {
      precedents[oldest++ % kShelfSize] = {finding, state};
    }
  }

 private:
  static constexpr std::size_t kShelfSize = 256;
  static constexpr std::uint32_t kLeastWork = 4;  // Anything easier is as quick to prove again.

  struct Precedent {
    Finding finding;
    State state;
  };
  struct Shelf {
    std::vector<Precedent> precedents;
    std::size_t oldest = 0;
  };

  std::array<std::array<Shelf, kMaxCells + 1>, 2> shelves_;  // By the side to move and the move before.
};

}  // namespace hayago::solve
