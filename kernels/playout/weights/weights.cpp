// The body of a weights file: the playout's and then the prior's weights, in 16-bit fixed point.
#include "kernels/playout/weights/weights.hpp"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "kernels/playout/heavy/layout.hpp"
#include "kernels/playout/weights/weights_file.hpp"

namespace hayago {
namespace {

constexpr int kChecksumBytes = sizeof(std::uint32_t);

constexpr WeightsFormat kFormat("weights", "HAYAGOPW", 1);
constexpr float kStepsPerUnit = 256;
constexpr std::size_t kBodyBytes = std::size_t{2} * (playout_layout::kSize + prior_layout::kSize);

}  // namespace

std::uint32_t checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

std::string WeightsFormat::frame(std::string_view body) const {
  std::string bytes(magic_);
  append_number(bytes, version_);
  bytes += body;
  append_number(bytes, checksum(bytes));
  return bytes;
}

std::string WeightsFormat::describe(std::string_view bytes) const {
  bytes.remove_prefix(bytes.size() - kChecksumBytes);
  return fmt::format("format {}, CRC-32 {:08x}", version_, take_number<std::uint32_t>(bytes));
}

std::string_view WeightsFormat::peek(std::string_view bytes, std::size_t least_bytes) const {
  if (!bytes.starts_with(magic_) || bytes.size() < header_bytes())
    throw std::runtime_error(fmt::format("not a Hayago {} file", kind_));
  bytes.remove_prefix(magic_.size());
  if (const auto version = take_number<std::uint32_t>(bytes); version != version_) {
    throw std::runtime_error(
        fmt::format("its format is version {}, and this Hayago reads version {}", version, version_));
  }
  if (bytes.size() < least_bytes) throw std::runtime_error("damaged: it is cut short");
  return bytes;
}

std::string_view WeightsFormat::body(std::string_view bytes, std::size_t body_bytes) const {
  const std::string_view rest = peek(bytes, body_bytes + kChecksumBytes);
  std::string_view tail = rest.substr(body_bytes);
  if (tail.size() > kChecksumBytes) throw std::runtime_error("damaged: it is too long");
  if (take_number<std::uint32_t>(tail) != checksum(bytes.substr(0, header_bytes() + body_bytes)))
    throw std::runtime_error("damaged: its checksum is wrong");
  return rest.substr(0, body_bytes);
}

std::string encode_weights(const Weights& weights) {
  std::string bytes;
  for (const auto* model : {&weights.playout, &weights.prior}) {
    for (const float weight : *model) {
      const long steps = std::clamp<long>(std::lround(weight * kStepsPerUnit), INT16_MIN, INT16_MAX);
      append_number(bytes, static_cast<std::int16_t>(steps));
    }
  }
  return kFormat.frame(bytes);
}

Weights decode_weights(std::string_view bytes) {
  std::string_view body = kFormat.body(bytes, kBodyBytes);
  Weights weights{std::vector<float>(playout_layout::kSize), std::vector<float>(prior_layout::kSize)};
  for (auto* model : {&weights.playout, &weights.prior}) {
    for (float& weight : *model) weight = static_cast<float>(take_number<std::int16_t>(body)) / kStepsPerUnit;
  }
  return weights;
}

std::shared_ptr<const Weights> embedded_weights() {
  static const auto weights = std::make_shared<const Weights>(decode_weights(embedded_weights_file()));
  return weights;
}

std::string describe_embedded_weights() { return kFormat.describe(embedded_weights_file()); }

}  // namespace hayago
