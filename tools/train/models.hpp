// The two move models as functions of their weights.
#pragma once

#include <span>

#include "kernels/playout/heavy/move_list.hpp"

namespace hayago::train {

struct Model {
  int size;
  // Each move's weight, up to a common factor; 0 for one that is never played.
  void (*weigh)(std::span<const float> weights, const MoveList& move_list, std::span<float> move_weights);
  // Adds, for each move, its coefficient times the gradient of the logarithm of its weight.
  void (*add_gradient)(std::span<const float> weights, const MoveList& move_list,
                       std::span<const float> coefficients, std::span<float> gradient);
  // The nearest value that this weight can have in play.
  float (*limit)(int index, float weight);
};

// What heavy playouts draw from, in real numbers.
extern const Model kPlayoutModel;
extern const Model kPriorModel;

}  // namespace hayago::train
