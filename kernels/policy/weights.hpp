// The learned weights of the move features, and their file format.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

namespace hayago {

// One logarithm of a weight for each feature. A move's weight is the product over its features.
struct Weights {
  std::vector<float> playout;  // Draws the moves of heavy playouts.
  std::vector<float> prior;    // Orders the moves in the search tree.
};

std::shared_ptr<const Weights> embedded_weights();

// Throws std::runtime_error with one line that names the file and the fault.
std::shared_ptr<const Weights> load_weights(const std::filesystem::path& file);

}  // namespace hayago
