// What the network says of a position, for the player to move. Stored networks depend on every formula here.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/board/types.hpp"

namespace hayago {

// The arrays follow Point::index. A network without a value head fills in the logits alone.
struct NetworkOutput {
  enum Scalar : std::uint8_t { kPass, kAreaCorrection, kSharpness, kWinCorrection, kDeviation, kScalars };

  // A move's probability is in proportion to the exponential of its logit.
  std::array<float, kMaxPoints> logits;
  std::array<float, kMaxPoints> ownership;  // At the end of the game, from -1 to 1.
  std::array<float, kScalars> scalars;

  float pass_logit() const;
};

struct NetworkValue {
  float win_rate = 0;
  float area_lead = 0;  // Without komi.
  float area_stdev = 0;
};

// The lead is the sum of the ownership, and the win rate follows from the lead. Each therefore learns from a
// label for every point, and the komi need not be the one that the network was shown.
NetworkValue read_value(const NetworkOutput& output, BoardSize size, float komi_against_mover);

}  // namespace hayago
