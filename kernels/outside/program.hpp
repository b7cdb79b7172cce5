// A network in KataGo's format, as the list of steps that a backend runs. Its blocks are flattened, and each
// normalisation and activation is joined to the step before it, so that a backend passes over memory once.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace hayago::outside {

// A place in Program::tensors, which holds some channels for each point. No step writes what it reads, except
// where it adds.
using Tensor = int;
inline constexpr Tensor kNoTensor = -1;

// Every count of channels, and every part of a tensor, is a multiple of this.
inline constexpr int kChannelStep = 8;
inline constexpr int kMostChannels = 4096;

enum class Activation : std::uint8_t { kNone, kRelu, kMish, kSilu };

// activation(scale * x + bias), for each channel.
struct Finish {
  std::vector<float> scales;
  std::vector<float> biases;
  Activation activation = Activation::kNone;

  int channels() const { return static_cast<int>(scales.size()); }
};

// Of a vector that describes the whole board.
struct Dense {
  std::vector<float> weights;  // [input][output]
  std::vector<float> biases;
  Activation activation = Activation::kNone;

  int outputs() const { return static_cast<int>(biases.size()); }
};

// Lays out the input for the first convolution, which thereby has side 1. A point gets the planes of the
// square around it, as [row][column][plane], then the input's numbers, then zeros.
struct Unfold {
  int side = 0;
  Tensor target = kNoTensor;
};

// With zeros beyond the edge. It writes `sums`, `finished` or both.
struct Convolve {
  int side = 1;  // 1 or 3.
  int outputs = 0;
  std::vector<float> weights;  // [output][row][column][input]
  Tensor source = kNoTensor;
  Tensor sums = kNoTensor;
  bool adds = false;       // What `sums` held is part of the result, for `finished` too.
  bool keeps_sums = true;  // False if no later step reads them, so that they need not be written.
  Finish finish;
  Tensor finished = kNoTensor;
  // `finished` then has half the channels: output 2i, finished, times output 2i + 1 as it is.
  bool is_gated = false;
};

// The source's first channels are kept. Those after them are finished and pooled over the board, into all
// their means, those times (sqrt(points) - 14) / 10, and their maxima. `to_biases` of that adds to the kept
// channels before their own finish.
struct Pool {
  Tensor source = kNoTensor;
  Finish pooled;
  Dense to_biases;
  Finish kept;
  Tensor target = kNoTensor;
};

// Divides by the root mean square of a point's channels, or of all points' channels, and finishes.
struct Normalise {
  Tensor source = kNoTensor;
  float epsilon = 0;  // Adds to the mean square.
  bool is_over_board = false;
  Finish finish;
  Tensor target = kNoTensor;
};

// Each point attends to all points, with logits divided by sqrt(key_width). The source has the queries of all
// heads, then the keys and then the values of all key heads. Consecutive heads share a key head.
struct Attend {
  static constexpr int kWidthStep = 16;
  static constexpr int kMostWidth = 64;

  Tensor source = kNoTensor;
  int heads = 0;
  int key_heads = 0;
  int key_width = 0;
  int value_width = 0;
  // [key head][pair][column, row]. Channels 2i and 2i + 1 of a query or key are turned, as x and y of a
  // vector, by the sum of these angles times the point's column and row.
  std::vector<float> frequencies;
  Tensor target = kNoTensor;
};

using Step = std::variant<Unfold, Convolve, Pool, Normalise, Attend>;

// The source has the policy's channels as a Pool takes them, and then the value's.
struct Heads {
  static constexpr int kPolicies = 2;  // The plain one and the optimistic one, which may be the same.

  Pool policy;                 // It has no target.
  std::vector<float> logits;   // [policy][kept channel]
  std::vector<Dense> to_pass;  // From the policy's pooled channels, to a logit for each policy.
  Finish value;
  std::vector<float> ownership;  // Weighs the value's channels.
  // From those pooled, to Output::scalars. With s as (sqrt(points) - 14) / 10, they are pooled into all their
  // means, those times s, and those times s * s - 0.1.
  std::vector<Dense> to_scalars;
};

// What turns Output::scalars into points and probabilities.
struct Multipliers {
  float score_mean = 20;
  float score_stdev = 20;
  float lead = 20;
  float value_error = 0.25;
  float score_error = 30;
};

struct Program {
  std::string name;
  int version = 0;  // Of KataGo's models.
  // Whether its area plane counts on suicide being legal, whatever the rules.
  bool area_assumes_suicide = false;
  Multipliers multipliers;

  std::vector<int> tensors;  // The channels of each. Steps use them again, so there are few.
  std::vector<Step> steps;
  Heads heads;
};

}  // namespace hayago::outside
