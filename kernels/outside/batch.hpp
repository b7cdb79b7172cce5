// What an outside network is given, and what it answers. Arrays follow Point::index, and row 0 is the first
// that the network sees, which KataGo draws at the top.
#pragma once

#include "kernels/network/batch.hpp"
#include "kernels/outside/program.hpp"

namespace hayago::outside {

// Version 7 of KataGo's inputs.
struct Input {
  static constexpr int kPlanes = 22;
  static constexpr int kNumbers = 19;

  std::array<std::uint32_t, kMaxPoints> planes;  // Bit i is plane i.
  std::array<float, kNumbers> numbers;
};

// For the player to move, before any softmax, tanh or multiplier.
struct Output {
  // A network of version 8 leaves the last two at 0.
  enum Scalar : std::uint8_t {
    kWin,
    kLoss,
    kNoResult,
    kScoreMean,
    kScoreStdev,
    kLead,
    kVarianceTime,
    kValueError,
    kScoreError,
    kScalars
  };

  // The pass follows the board's last point.
  std::array<std::array<float, kMaxPoints + 1>, Heads::kPolicies> logits;
  std::array<float, kMaxPoints> ownership;
  std::array<float, kScalars> scalars;
};

using Batch = PositionBatch<Input, Output>;

}  // namespace hayago::outside
