// Fits a model to the moves of game records by maximum likelihood, and tests it on others.
#pragma once

#include <functional>
#include <vector>

#include "tools/train/examples.hpp"
#include "tools/train/models.hpp"

namespace hayago::train {

// Repeats exactly. `progress` gets the number of positions used so far.
std::vector<float> fit(const Model& model, const std::vector<Record>& games, std::uint64_t positions,
                       const std::function<void(std::uint64_t)>& progress);

struct Accuracy {
  std::uint64_t positions = 0;
  double predicted = 0;  // The share of moves that had the highest weight; a tie is shared.
};

Accuracy measure_accuracy(const Model& model, std::span<const float> weights,
                          const std::vector<Record>& games, int size);

}  // namespace hayago::train
