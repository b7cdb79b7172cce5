// From a policy's logits to its likeliest moves. Every leaf needs this, so it runs on the widest vectors.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/board/position.hpp"

namespace hayago {

// A place is a Point::index, or one past the last point for the pass.
struct Odds {
  static constexpr int kBlock = 32;

  // Above 0 for a move, and 0 for any other place up to the end of the pass's block.
  alignas(64) std::array<float, (kMaxPoints / kBlock + 1) * kBlock> by_place;
  int pass = 0;
  float highest_logit = 0;  // Its odds are 1.
  // These two leave out the pass.
  int moves = 0;
  float sum = 0;
};

// The odds of `moves` and of the pass, whose logit comes last. They are good to a part in a million.
void find_odds(std::span<const float> logits, const PointSet& moves, BoardSize size, float temperature,
               Odds& odds);

// Fills `places` with the likeliest moves, the best first, and returns how many there are. Of odds that agree
// to 13 bits, the earlier place goes first. So a longer list carries on where a shorter one stops.
int find_likeliest(const Odds& odds, std::span<std::uint16_t> places);

}  // namespace hayago
