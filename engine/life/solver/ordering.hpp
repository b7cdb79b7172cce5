// Guesses which moves win, by a softmax model that goes on learning from each proof of the search.
#pragma once

#include <array>
#include <vector>

#include "engine/life/solver/verdict.hpp"

namespace hayago::solve {

class Ordering {
 public:
  using ByMove = std::array<float, kMaxCells + 1>;

  explicit Ordering(const Frame& frame);

  // The odds of each legal move and of a pass, against the best of them.
  ByMove odds(const Fight& fight, const Verdict& verdict, Cell last) const;
  void learn(const Fight& fight, const Verdict& verdict, Cell last, Cell winner);

 private:
  ByMove first_impressions(const Fight& fight, const Verdict& verdict, Cell last) const;
  std::size_t shape(const State& state, Cell move) const;
  static std::size_t reply(const State& state, Cell last, Cell move);

  std::array<Bits, kMaxCells + 1> blocks_{};  // The 3x3 around each cell.
  std::vector<float> shapes_;                 // For a move with those stones around it, hashed.
  std::vector<float> replies_;                // For a move after another.
};

}  // namespace hayago::solve
