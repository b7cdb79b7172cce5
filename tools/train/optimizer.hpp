// AdaGrad over a model's weights.
//
// Most patterns are rare, so a pattern's weight moves in three parts: one shared by all with its stones, one
// shared by all with its four adjacent points and their liberties, and a cautious one of its own.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "tools/train/models.hpp"

namespace hayago::train {

// A factor for the rate: 1 for the first half of a run, then falling to 0.
inline float fading(std::uint64_t done, std::uint64_t total) {
  return static_cast<float>(
      std::clamp(2 - 2 * static_cast<double>(done) / static_cast<double>(total), 0.0, 1.0));
}

class Optimizer {
 public:
  // `damping` is the squared gradient that a weight must gather before it moves at the full rate.
  Optimizer(const Model& model, std::vector<float> weights, float damping);

  const std::vector<float>& weights() const { return weights_; }

  // Moves the weights along the gradient, and zeroes it.
  void ascend(std::span<float> gradient, float rate);

 private:
  struct Group {
    float gradient = 0;
    float history = 0;
    float step = 0;
  };

  const Model& model_;
  float damping_;
  std::vector<float> weights_;
  std::vector<float> history_;
  std::vector<Group> groups_;
  std::vector<std::array<int, 2>> groups_of_pattern_;
};

}  // namespace hayago::train
