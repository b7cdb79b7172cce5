// The body of a network file: the channels and the blocks in 32 bits each, then each layer's weights and
// biases and the head in half precision.
#include "kernels/network/network.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "kernels/models/embedded.hpp"
#include "kernels/models/weights_file.hpp"
#include "kernels/network/input.hpp"

namespace hayago {
namespace {

constexpr WeightsFormat kFormat("network", "HAYAGONN", 1);
constexpr std::size_t kShapeBytes = 8;

constexpr std::size_t body_bytes(std::size_t channels, std::size_t blocks) {
  const auto layer = [&](std::size_t inputs) { return (Convolution::kTaps * inputs + 1) * channels; };
  return kShapeBytes + 2 * (layer(plane::kCount) + 2 * blocks * layer(channels) + channels);
}

// IEEE 754 binary16.
float from_half(std::uint32_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 0x1f);
  if (exponent == 0x1f) throw std::runtime_error("damaged: a weight is not finite");
  const std::uint32_t significand = (bits & 0x3ff) | (exponent > 0 ? 0x400 : 0);
  const float magnitude = static_cast<float>(std::uint64_t{significand} << std::max(exponent, 1)) * 0x1p-25F;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::vector<float> take_halves(std::string_view& bytes, int count) {
  std::vector<float> values(count);
  for (float& value : values) value = from_half(take_number(bytes, 2));
  return values;
}

}  // namespace

Network decode_network(std::string_view bytes) {
  std::string_view shape = kFormat.peek(bytes, kShapeBytes);
  const auto channels = static_cast<int>(take_number(shape, 4));
  const std::uint32_t blocks = take_number(shape, 4);
  if (std::ranges::count(Network::kChannels, channels) == 0 || blocks > Network::kMaxBlocks) {
    throw std::runtime_error(
        fmt::format("it has {} channels and {} blocks, and this Hayago runs {} and up to {}", channels,
                    blocks, fmt::join(Network::kChannels, " or "), Network::kMaxBlocks));
  }

  std::string_view body = kFormat.body(bytes, body_bytes(channels, blocks)).substr(kShapeBytes);
  Network network{.channels = channels};
  for (std::uint32_t layer = 0; layer <= 2 * blocks; ++layer) {
    const int inputs = layer == 0 ? plane::kCount : channels;
    network.layers.push_back(
        {inputs, take_halves(body, channels * Convolution::kTaps * inputs), take_halves(body, channels)});
  }
  network.head = take_halves(body, channels);
  return network;
}

std::shared_ptr<const Network> embedded_network() {
  static const auto network = std::make_shared<const Network>(decode_network(embedded_network_file()));
  return network;
}

std::string describe_embedded_network() { return kFormat.describe(embedded_network_file()); }

std::shared_ptr<const Network> load_network(const std::filesystem::path& file) {
  auto network = std::make_shared<Network>();
  kFormat.read(file, body_bytes(Network::kChannels.back(), Network::kMaxBlocks),
               [&](std::string_view bytes) { *network = decode_network(bytes); });
  return network;
}

}  // namespace hayago
