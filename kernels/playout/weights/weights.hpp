// The learned weights of the move features, and their file format.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace hayago {

struct Network;
namespace outside {
struct Program;
}

struct Weights {
  // One logarithm of a weight for each feature, in the order of layout.hpp.
  std::vector<float> playout;  // Draws the moves of heavy playouts.
  std::vector<float> prior;    // Orders the moves in the search tree.

  // At most one of these, which have files of their own.
  std::shared_ptr<const Network> network;
  std::shared_ptr<const outside::Program> outside;
};

std::shared_ptr<const Weights> embedded_weights();
// Their format version and checksum.
std::string describe_embedded_weights();

// The file's bytes. Weights are rounded to steps of 1/256.
std::string encode_weights(const Weights& weights);
// Throws std::runtime_error with the fault.
Weights decode_weights(std::string_view bytes);

// The default files of weights, as the build put them into the executable.
std::string_view embedded_weights_file();
std::string_view embedded_network_file();

}  // namespace hayago
