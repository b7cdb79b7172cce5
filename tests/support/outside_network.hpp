// Small random networks in KataGo's format.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <memory>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "kernels/outside/reader.hpp"
#include "kernels/playout/weights/weights.hpp"

namespace hayago::test {

struct OutsideShape {
  enum Tip : std::uint8_t { kBatchNorm, kPointNorm, kBoardNorm };  // The last two need version 15.
  enum Rotation : std::uint8_t { kNoRotation, kFixed, kLearned };

  int version = 15;
  // r: residual, p: pooling, a: attention, f: feed-forward. Brackets make a nested bottleneck.
  std::string blocks = "rp";
  int trunk = 32;
  int middle = 24;  // Inside a block of any kind but attention.
  int pooled = 8;
  int head = 16;  // Of each of the three parts of the heads.
  int stem_side = 3;
  outside::Activation activation = outside::Activation::kRelu;  // Any other needs version 11.
  Tip tip = kBatchNorm;
  Rotation rotation = kLearned;
  int heads = 2;
  int key_heads = 1;
  int key_width = 16;
  int value_width = 16;
  bool is_text = false;
  unsigned seed = 1;
};

// Its weights keep the activations near 1.
class OutsideFile {
 public:
  static constexpr float kEpsilon = 0.125;
  static constexpr float kRotationBase = 100;
  static constexpr int kHidden = 20;

  explicit OutsideFile(OutsideShape shape) : shape_(std::move(shape)), random_(shape_.seed) {
    bytes = fmt::format("random-net\n{}\n22\n19\n", shape_.version);
    if (shape_.version >= 13) bytes += "20\n21\n22\n23\n40\n0.5\n150\n";
    if (shape_.version >= 15) bytes += "0\n0\n0\n0\n0\n0\n0\n0\n";
    trunk();
    policy_head();
    value_head();
  }

  // How many blocks there are up to the closing bracket, and where that is.
  static std::pair<int, std::size_t> level(std::string_view blocks) {
    int count = 0;
    std::size_t end = 0;
    for (; end < blocks.size() && blocks[end] != ')'; ++end, ++count)
      if (blocks[end] == '(') end += level(blocks.substr(end + 1)).second + 1;
    return {count, end};
  }

  std::string bytes;
  std::vector<std::vector<float>> arrays;  // All its weights, in the file's order.

 private:
  void floats(int count, float spread, float mean = 0) {
    std::vector<float>& values = arrays.emplace_back(count);
    for (float& value : values) value = mean + spread * (static_cast<float>(random_() % 2001) / 1000 - 1);
    if (shape_.is_text)
      for (const float value : values) bytes += fmt::format("{} ", value);
    else
      bytes.append("@BIN@").append(reinterpret_cast<const char*>(values.data()), count * sizeof(float));
    bytes += '\n';
  }

  void weights(int inputs, int outputs) {
    floats(inputs * outputs, std::sqrt(3.0F / static_cast<float>(inputs)));
  }

  void convolution(int side, int inputs, int outputs) {
    bytes += fmt::format("conv\n{0}\n{0}\n{1}\n{2}\n1\n1\n", side, inputs, outputs);
    weights(side * side * inputs, outputs);
  }

  void matrix(int inputs, int outputs) {
    bytes += fmt::format("matrix\n{}\n{}\n", inputs, outputs);
    weights(inputs, outputs);
  }

  void dense(int inputs, int outputs) {
    matrix(inputs, outputs);
    bytes += fmt::format("bias\n{}\n", outputs);
    floats(outputs, 0.5);
  }

  void activation() {
    constexpr std::array kNames{"IDENTITY", "RELU", "MISH", "SILU"};
    bytes += "activation\n";
    if (shape_.version >= 11)
      bytes += fmt::format("ACTIVATION_{}\n", kNames[static_cast<int>(shape_.activation)]);
  }

  // Means, variances, scales and biases. The oldest version has no scales here.
  void norm(int channels) {
    bytes += fmt::format("norm\n{}\n{}\n{:d}\n1\n", channels, kEpsilon, shape_.version > 8);
    floats(channels, 0.25);
    floats(channels, 0.5, 1.25);
    if (shape_.version > 8) floats(channels, 0.25, 1);
    floats(channels, 0.25);
    activation();
  }

  void rms_norm(int channels, std::string_view fields = "") {
    bytes += fmt::format("rms\n{}\n{}\n{}", channels, kEpsilon, fields);
    floats(channels, 0.25, 1);
  }

  void pool(int side, int inputs, int kept, int pooled) {
    convolution(side, inputs, kept);
    convolution(side, inputs, pooled);
    norm(pooled);
    matrix(3 * pooled, kept);
    norm(kept);
  }

  void attention(int width) {
    const OutsideShape& s = shape_;
    bytes += fmt::format("transformer_attention_block\nblock\n{}\n{}\n{}\n{}\n{:d}\n{:d}\n", s.heads,
                         s.key_heads, s.key_width, s.value_width, s.rotation != OutsideShape::kNoRotation,
                         s.rotation == OutsideShape::kLearned);
    rms_norm(width);
    for (const int outputs : {s.heads * s.key_width, s.key_heads * s.key_width, s.key_heads * s.value_width})
      matrix(width, outputs);
    matrix(s.heads * s.value_width, width);
    if (s.rotation == OutsideShape::kFixed) bytes += fmt::format("theta\n{}\n", kRotationBase);
    if (s.rotation != OutsideShape::kLearned) return;
    bytes += fmt::format("frequencies\n{}\n{}\n2\n", s.key_heads, s.key_width / 2);
    floats(s.key_heads * s.key_width, 0.5);
  }

  void feed_forward(int width) {
    bytes += fmt::format("transformer_ffn_block\nblock\n{}\n{}\n1\n", width, shape_.middle);
    rms_norm(width);
    matrix(width, shape_.middle);
    matrix(width, shape_.middle);
    matrix(shape_.middle, width);
  }

  void blocks(std::string_view kinds, int width) {
    const int middle = shape_.middle;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      if (kinds[i] == 'a') {
        attention(width);
      } else if (kinds[i] == 'f') {
        feed_forward(width);
      } else if (kinds[i] == '(') {
        const auto [count, length] = level(kinds.substr(i + 1));
        bytes += fmt::format("nested_bottleneck_block\nblock\n{}\n", count);
        norm(width);
        convolution(1, width, middle);
        blocks(kinds.substr(i + 1, length), middle);
        norm(middle);
        convolution(1, middle, width);
        i += length + 1;
      } else {
        bytes += kinds[i] == 'p' ? "gpool_block\nblock\n" : "ordinary_block\nblock\n";
        norm(width);
        if (kinds[i] == 'p') {
          pool(3, width, middle, shape_.pooled);
        } else {
          convolution(3, width, middle);
          norm(middle);
        }
        convolution(3, middle, width);
      }
    }
  }

  void trunk() {
    const int width = shape_.trunk;
    bytes += fmt::format("trunk\n{0}\n{1}\n{2}\n{2}\n{3}\n{3}\n", level(shape_.blocks).first, width,
                         shape_.middle, shape_.pooled);
    if (shape_.version >= 15)
      bytes += fmt::format("{:d}\n0\n0\n0\n0\n0\n", shape_.tip != OutsideShape::kBatchNorm);
    convolution(shape_.stem_side, 22, width);
    matrix(19, width);
    blocks(shape_.blocks, width);
    if (shape_.tip == OutsideShape::kBatchNorm) return norm(width);
    rms_norm(width, shape_.tip == OutsideShape::kBoardNorm ? "1\n0\n" : "0\n0\n");
    floats(width, 0.25);
    activation();
  }

  void policy_head() {
    const int policies = shape_.version == 16 ? 4 : shape_.version >= 12 ? 2 : 1;
    const int width = shape_.head;
    bytes += shape_.version >= 17 ? "policy\n2\n0\n0\n0\n" : "policy\n";
    pool(1, shape_.trunk, width, width);
    convolution(1, width, policies);
    if (shape_.version < 15) return matrix(3 * width, policies);
    dense(3 * width, width);
    activation();
    matrix(width, policies);
  }

  void value_head() {
    bytes += shape_.version >= 17 ? "value\n0\n0\n0\n" : "value\n";
    convolution(1, shape_.trunk, shape_.head);
    norm(shape_.head);
    dense(3 * shape_.head, kHidden);
    activation();
    dense(kHidden, 3);
    dense(kHidden, shape_.version >= 9 ? 6 : 4);
    convolution(1, shape_.head, 1);
  }

  OutsideShape shape_;
  std::minstd_rand random_;
};

inline std::shared_ptr<const outside::Program> outside_program(const std::string& bytes) {
  std::istringstream stream(bytes);
  return std::make_shared<const outside::Program>(outside::read_program(stream));
}

inline std::shared_ptr<const Weights> weights_with(const OutsideShape& shape) {
  auto weights = std::make_shared<Weights>(*embedded_weights());
  weights->outside = outside_program(OutsideFile(shape).bytes);
  return weights;
}

}  // namespace hayago::test
