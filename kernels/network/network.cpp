// Reads both versions of a network's file, and the network's outputs. docs/network.md describes them.
#include "kernels/network/network.hpp"

#include <Eigen/Core>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <stdexcept>

#include "kernels/network/batch.hpp"
#include "kernels/network/input.hpp"
#include "kernels/playout/weights/weights.hpp"
#include "kernels/playout/weights/weights_file.hpp"

namespace hayago {
namespace {

constexpr std::size_t kLengthBytes = 8;
constexpr std::size_t kMaxHeaderBytes = 1 << 16;

// A name from the file, fit for a message of one line.
std::string quoted(const std::string& name) { return nlohmann::json(name).dump(); }

// Little-endian IEEE 754 binary16. Removes them from the front of `bytes`, and refuses any that is not
// finite.
std::vector<float> take_halves(std::string_view& bytes, std::size_t count) {
  std::vector<float> values(count);
  for (float& value : values) {
    value = static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(take_number<std::uint16_t>(bytes)));
    if (!std::isfinite(value)) throw std::runtime_error("damaged: a weight is not finite");
  }
  return values;
}

// Reads half-precision tensors from a safetensors file: a 64-bit length, a JSON header, and the data.
// Faults are thrown as std::runtime_error.
class Safetensors {
 public:
  using Shape = std::vector<std::int64_t>;

  static bool recognizes(std::string_view bytes) {
    return bytes.size() > kLengthBytes && bytes[kLengthBytes] == '{' &&
           take_number<std::uint64_t>(bytes) <= kMaxHeaderBytes;
  }

  // The bytes must outlive it.
  explicit Safetensors(std::string_view bytes) {
    const auto header_bytes = take_number<std::uint64_t>(bytes);
    if (header_bytes > bytes.size()) throw std::runtime_error("damaged: it is cut short");
    data_ = bytes.substr(header_bytes);
    try {
      const auto header = nlohmann::json::parse(bytes.substr(0, header_bytes));
      for (const auto& [name, entry] : header.items()) {
        if (name == "__metadata__") {
          entry.get_to(metadata_);
          continue;
        }
        if (entry.at("dtype") != "F16")
          throw std::runtime_error(fmt::format("its tensor {} is not in half precision", quoted(name)));
        const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
        if (begin > end || end > data_.size()) throw std::runtime_error("damaged: it is cut short");
        tensors_[name] = {entry.at("shape").get<Shape>(), data_.substr(begin, end - begin)};
      }
    } catch (const nlohmann::json::exception&) {
      throw std::runtime_error("damaged: its header is not that of a safetensors file");
    }
  }

  // Empty if absent.
  std::string metadata(const std::string& key) const {
    const auto found = metadata_.find(key);
    return found == metadata_.end() ? "" : found->second;
  }

  std::string_view data() const { return data_; }
  bool contains(const std::string& name) const { return tensors_.contains(name); }

  const Shape& shape(const std::string& name) const {
    if (!contains(name)) throw std::runtime_error(fmt::format("it lacks the tensor {}", quoted(name)));
    return tensors_.at(name).shape;
  }

  // Each tensor can be taken once.
  std::vector<float> take(const std::string& name, const Shape& expected) {
    const std::size_t count =
        std::reduce(expected.begin(), expected.end(), std::int64_t{1}, std::multiplies());
    if (shape(name) != expected || tensors_.at(name).bytes.size() != count * sizeof(std::uint16_t)) {
      throw std::runtime_error(
          fmt::format("its tensor {} does not have the shape {}", quoted(name), fmt::join(expected, "x")));
    }
    return take_halves(tensors_.extract(name).mapped().bytes, count);
  }

  void require_all_taken() const {
    if (!tensors_.empty())
      throw std::runtime_error(fmt::format("it has an unknown tensor, {}", quoted(tensors_.begin()->first)));
  }

 private:
  struct Tensor {
    Shape shape;
    std::string_view bytes;
  };

  std::string_view data_;
  std::map<std::string, std::string> metadata_;
  std::map<std::string, Tensor> tensors_;
};

constexpr WeightsFormat kFirstFormat("network", "HAYAGONN", 1);
constexpr std::size_t kShapeBytes = 8;

void check_shape(std::int64_t channels, std::int64_t blocks) {
  if (std::ranges::count(Network::kChannels, channels) == 0 || blocks > Network::kMaxBlocks) {
    throw std::runtime_error(
        fmt::format("it has {} channels and {} blocks, and this Hayago runs {} and up to {}", channels,
                    blocks, fmt::join(Network::kChannels, " or "), Network::kMaxBlocks));
  }
}

Network decode_first_version(std::string_view bytes) {
  std::string_view shape = kFirstFormat.peek(bytes, kShapeBytes);
  const std::size_t channels = take_number<std::uint32_t>(shape);
  const std::size_t blocks = take_number<std::uint32_t>(shape);
  check_shape(static_cast<std::int64_t>(channels), static_cast<std::int64_t>(blocks));

  const auto layer_values = [&](std::size_t inputs) { return (Convolution::kTaps * inputs + 1) * channels; };
  const std::size_t values = layer_values(plane::kCount) + 2 * blocks * layer_values(channels) + channels;
  std::string_view body = kFirstFormat.body(bytes, kShapeBytes + 2 * values).substr(kShapeBytes);
  Network network{.channels = static_cast<int>(channels)};
  for (std::size_t layer = 0; layer <= 2 * blocks; ++layer) {
    const int inputs = layer == 0 ? plane::kCount : network.channels;
    network.layers.push_back(
        {inputs, take_halves(body, channels * Convolution::kTaps * inputs), take_halves(body, channels)});
  }
  network.policy = take_halves(body, channels);
  return network;
}

DenseLayer take_dense(Safetensors& file, const std::string& name, int inputs, int outputs) {
  return {file.take(name + ".weight", {inputs, outputs}), file.take(name + ".bias", {outputs})};
}

Network decode_second_version(std::string_view bytes) {
  Safetensors file(bytes);
  if (file.metadata("format") != "hayago-network") throw std::runtime_error("not a Hayago network file");
  if (file.metadata("version") != "2")
    throw std::runtime_error("its format is newer than version 2, which this Hayago reads");
  if (file.metadata("crc32") != fmt::format("{:08x}", checksum(file.data())))
    throw std::runtime_error("damaged: its checksum is wrong");

  const auto name = [](int layer, const char* part) { return fmt::format("layers.{}.{}", layer, part); };
  int blocks = 0;
  while (file.contains(name(2 * blocks + 1, "weight"))) ++blocks;
  const Safetensors::Shape policy_shape = file.shape("policy");
  check_shape(policy_shape.empty() ? 0 : policy_shape.front(), blocks);

  const auto channels = static_cast<int>(policy_shape.front());
  const int pooled = kPoolings * channels;
  const bool has_value = file.contains("output.weight");
  Network network{.channels = channels, .policy = file.take("policy", {channels})};
  for (int layer = 0; layer <= 2 * blocks; ++layer) {
    const int inputs = layer == 0 ? plane::kCount : channels;
    Convolution convolution{inputs, file.take(name(layer, "weight"), {channels, 3, 3, inputs}),
                            file.take(name(layer, "bias"), {channels})};
    if (has_value && layer % 2 == 0 && file.contains(name(layer, "context")))
      convolution.context =
          file.take(name(layer, "context"), {layer == 0 ? NetworkInput::kScalars : pooled, channels});
    network.layers.push_back(std::move(convolution));
  }
  if (has_value) {
    network.value = {file.take("ownership", {channels}),
                     take_dense(file, "hidden", pooled + NetworkInput::kScalars, channels),
                     take_dense(file, "output", channels, NetworkOutput::kScalars)};
  }
  file.require_all_taken();
  return network;
}

// These keep the scalars near 1 in training.
constexpr float kPassScale = 4;
constexpr float kLargestExponent = 5;

float bounded_exp(float exponent) {
  return std::exp(std::clamp(exponent, -kLargestExponent, kLargestExponent));
}

}  // namespace

Network decode_network(std::string_view bytes) {
  return Safetensors::recognizes(bytes) ? decode_second_version(bytes) : decode_first_version(bytes);
}

std::shared_ptr<const Network> embedded_network() {
  static const auto network = std::make_shared<const Network>(decode_network(embedded_network_file()));
  return network;
}

std::string describe_embedded_network() {
  const std::string_view bytes = embedded_network_file();
  if (!Safetensors::recognizes(bytes)) return kFirstFormat.describe(bytes);
  const Safetensors file(bytes);
  return fmt::format("format {}, CRC-32 {}", file.metadata("version"), file.metadata("crc32"));
}

float NetworkOutput::pass_logit() const { return kPassScale * scalars[kPass]; }

NetworkValue read_value(const NetworkOutput& output, BoardSize size, float komi_against_mover) {
  const float unit = static_cast<float>(size.side()) / 2;
  const auto points = static_cast<float>(size.points());
  const float area = std::reduce(output.ownership.begin(), output.ownership.begin() + size.points()) +
                     unit * output.scalars[NetworkOutput::kAreaCorrection];
  const float logit =
      (area - komi_against_mover) / unit * bounded_exp(output.scalars[NetworkOutput::kSharpness]) +
      output.scalars[NetworkOutput::kWinCorrection];
  const float stdev = unit * bounded_exp(output.scalars[NetworkOutput::kDeviation]);
  // A network whose sums overflow has nothing to say.
  if (!std::isfinite(logit + stdev)) return {0.5F, komi_against_mover, unit};
  return {1 / (1 + std::exp(-logit)), std::clamp(area, -points, points), stdev};
}

}  // namespace hayago
