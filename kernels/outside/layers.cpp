#include "kernels/outside/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace hayago::outside {
namespace {

constexpr int kEndOfFile = std::char_traits<char>::eof();
constexpr std::size_t kLongestWord = 200;  // And the longest gap between two.
constexpr int kWidestFilter = 9;

bool is_gap(int byte) { return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t'; }

bool are_finite(const std::vector<float>& values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

template <class Number>
bool parse_word(const std::string& word, Number& number) {
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size();
}

}  // namespace

void LayerReader::fail(std::string_view fault) const {
  throw std::runtime_error(fmt::format("{}, in {}", fault, part_));
}

int LayerReader::skip_spaces() {
  int byte = bytes_.sgetc();
  for (std::size_t length = 0; is_gap(byte); byte = bytes_.snextc())
    if (++length > kLongestWord) fail("it is damaged: there is a long run of spaces");
  return byte;
}

const std::string& LayerReader::word() {
  word_.clear();
  for (int byte = skip_spaces(); !is_gap(byte); byte = bytes_.snextc()) {
    if (byte == kEndOfFile) fail("it is cut off");
    if (byte < '!' || byte > '~' || word_.size() == kLongestWord)
      fail("it is damaged: a word or number is expected");
    word_ += static_cast<char>(byte);
  }
  return word_;
}

int LayerReader::integer(std::string_view what, int least, int most) {
  int value = 0;
  if (parse_word(word(), value) && value >= least && value <= most) return value;
  fail(least == most ? fmt::format("{} must be {}, not {}", what, least, word_)
                     : fmt::format("{} must be from {} to {}, not {}", what, least, most, word_));
}

int LayerReader::count(std::string_view what, int expected) {
  return expected == kAnyCount ? integer(what, 1, kMostChannels) : integer(what, expected, expected);
}

// By way of a double, so that a weight too small for a float is zero and no error.
float LayerReader::number() {
  double value = 0;
  if (!parse_word(word(), value)) fail(fmt::format("it is damaged: {} is not a number", word_));
  if (!(std::abs(value) <= std::numeric_limits<float>::max())) fail("a number is not finite");
  return static_cast<float>(value);
}

float LayerReader::positive(std::string_view what) {
  const float value = number();
  if (value <= 0) fail(fmt::format("{} must be positive, not {}", what, word_));
  return value;
}

void LayerReader::spare_fields(int fields) {
  for (int i = 0; i < fields; ++i)
    if (word() != "0") fail("it uses an option of a later KataGo");
}

std::vector<float> LayerReader::floats(std::size_t length) {
  static_assert(std::endian::native == std::endian::little);
  weights_ += length;
  if (weights_ > kMostWeights) fail(fmt::format("it has over {} million weights", kMostWeights / 1'000'000));
  const auto read = [&](void* target, std::size_t size) {
    const auto wanted = static_cast<std::streamsize>(size);
    if (bytes_.sgetn(static_cast<char*>(target), wanted) != wanted) fail("it is cut off");
  };

  // The array grows with the data, since its stated length may be false.
  std::vector<float> values;
  if (skip_spaces() != '@') {
    while (values.size() < length) values.push_back(number());
    return values;
  }
  constexpr std::string_view kMark = "@BIN@";
  constexpr std::size_t kFloatsAtOnce = std::size_t{1} << 20;
  std::string mark(kMark.size(), ' ');
  read(mark.data(), mark.size());
  if (mark != kMark) fail("it is damaged: weights are expected");
  for (std::size_t done = 0; done < length; done = values.size()) {
    values.resize(std::min(length, done + kFloatsAtOnce));
    read(&values[done], (values.size() - done) * sizeof(float));
  }
  if (!are_finite(values)) fail("a number is not finite");
  return values;
}

void LayerReader::end() {
  if (skip_spaces() != kEndOfFile) throw std::runtime_error("it is damaged: data follows the last layer");
}

Filter LayerReader::convolution(int inputs, int outputs) {
  name();
  Filter filter{.side = integer("a filter's height", 1, kWidestFilter)};
  if (filter.side % 2 == 0) fail("a filter's height must be odd");
  count("a filter's width", filter.side);
  filter.inputs = count("the number of inputs", inputs);
  filter.outputs = count("the number of outputs", outputs);
  for (int axis = 0; axis < 2; ++axis) count("the dilation", 1);
  filter.weights =
      floats(static_cast<std::size_t>(filter.side) * filter.side * filter.inputs * filter.outputs);
  return filter;
}

Filter LayerReader::matrix(int inputs, int outputs) {
  name();
  Filter filter{.inputs = count("the number of inputs", inputs),
                .outputs = count("the number of outputs", outputs)};
  filter.weights = floats(static_cast<std::size_t>(filter.inputs) * filter.outputs);
  return filter;
}

std::vector<float> LayerReader::biases(int channels) {
  name();
  return floats(count("the number of channels", channels));
}

Activation LayerReader::activation(int version) {
  name();
  if (version < 11 || word() == "ACTIVATION_RELU") return Activation::kRelu;
  if (word_ == "ACTIVATION_MISH") return Activation::kMish;
  if (word_ == "ACTIVATION_SILU") return Activation::kSilu;
  if (word_ == "ACTIVATION_IDENTITY") return Activation::kNone;
  fail(fmt::format("the activation {} is unknown", word_));
}

Finish LayerReader::batch_norm(int channels, int version) {
  name();
  count("the number of channels", channels);
  const float epsilon = positive("epsilon");
  const bool has_scales = flag("the flag for scales");
  const bool has_biases = flag("the flag for biases");
  const std::vector<float> means = floats(channels);
  const std::vector<float> variances = floats(channels);
  Finish finish{.scales = has_scales ? floats(channels) : std::vector<float>(channels, 1),
                .biases = has_biases ? floats(channels) : std::vector<float>(channels)};
  for (int i = 0; i < channels; ++i) {
    finish.scales[i] /= std::sqrt(variances[i] + epsilon);
    finish.biases[i] -= finish.scales[i] * means[i];
  }
  if (!are_finite(finish.scales) || !are_finite(finish.biases)) fail("a normalisation is not finite");
  finish.activation = activation(version);
  return finish;
}

}  // namespace hayago::outside
