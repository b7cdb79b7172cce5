// Reads both versions of a network's file. docs/network.md describes them.
#include "kernels/network/network.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "kernels/network/input.hpp"
#include "kernels/network/output.hpp"
#include "kernels/network/safetensors.hpp"
#include "kernels/playout/weights/weights.hpp"
#include "kernels/playout/weights/weights_file.hpp"

namespace hayago {
namespace {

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

}  // namespace hayago
