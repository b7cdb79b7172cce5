// The network's weights: a tower of residual blocks, for boards of any size.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hayago {

// 3x3, with zeros beyond the edge, and followed by a ReLU.
struct Convolution {
  static constexpr int kTaps = 9;

  int inputs = 0;
  std::vector<float> weights;  // [output][row][column][input]
  std::vector<float> biases;
  // [input][output], or empty. Its product with what is true of the whole board adds to the biases: the
  // input's scalars in the stem, and in a block's second layer the pooled output of its first.
  std::vector<float> context;
};

// A channel is pooled into its mean, that mean times the board's size_feature, and its maximum.
inline constexpr int kPoolings = 3;

struct DenseLayer {
  std::vector<float> weights;  // [input][output]
  std::vector<float> biases;
};

struct ValueHead {
  std::vector<float> ownership;  // Weighs a point's channels, before a tanh.
  DenseLayer hidden;             // From the pooled tower and the input's scalars, before a ReLU.
  DenseLayer output;             // To NetworkOutput::scalars.
};

struct Network {
  // The widths that the GPU's kernel is compiled for.
  static constexpr std::array kChannels{32, 64, 96};
  static constexpr int kMaxBlocks = 40;

  int channels = 0;
  // The stem, then two for each block. The second adds the block's input before its ReLU.
  std::vector<Convolution> layers;
  std::vector<float> policy;       // Weighs a point's channels into its logit.
  std::optional<ValueHead> value;  // A file of version 1 has none.
};

std::shared_ptr<const Network> embedded_network();
// Its format version and checksum.
std::string describe_embedded_network();

// Throws std::runtime_error with the fault.
Network decode_network(std::string_view bytes);

}  // namespace hayago
