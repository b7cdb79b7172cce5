// The layers of a file in KataGo's format. It is a sequence of words, in which an array of weights is either
// more words, or "@BIN@" and little-endian floats. Everything here throws std::runtime_error.
#pragma once

#include <streambuf>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/outside/program.hpp"

namespace hayago::outside {

// A convolution's weights or, with side 1, a matrix.
struct Filter {
  int side = 1;
  int inputs = 0;
  int outputs = 0;
  std::vector<float> weights;  // [row][column][input][output]
};

class LayerReader {
 public:
  static constexpr int kAnyCount = 0;
  // KataGo's largest, b40c768nbt, has 233 million.
  static constexpr std::size_t kMostWeights = 400'000'000;

  explicit LayerReader(std::streambuf& bytes) : bytes_(bytes) {}

  // Names the part of the file that is being read.
  [[noreturn]] void fail(std::string_view fault) const;

  const std::string& word();
  // Starts a part of the file, whose name later failures give.
  void name() { part_ = word(); }
  int integer(std::string_view what, int least, int most);
  bool flag(std::string_view what) { return integer(what, 0, 1) == 1; }
  // Refuses any count but the expected one, unless that is kAnyCount.
  int count(std::string_view what, int expected = kAnyCount);
  float positive(std::string_view what);
  // Fields that later versions of KataGo may give a meaning.
  void spare_fields(int fields);
  std::vector<float> floats(std::size_t length);
  void end();

  Filter convolution(int inputs, int outputs = kAnyCount);
  Filter matrix(int inputs, int outputs = kAnyCount);
  std::vector<float> biases(int channels);
  Activation activation(int version);
  // With the activation that follows it.
  Finish batch_norm(int channels, int version);

 private:
  int skip_spaces();
  float number();

  std::streambuf& bytes_;
  std::string word_;
  std::string part_ = "the header";
  std::size_t weights_ = 0;
};

}  // namespace hayago::outside
