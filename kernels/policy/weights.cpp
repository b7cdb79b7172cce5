// A weights file is little-endian: the magic, a 32-bit version, the playout's and then the prior's weights
// in 16-bit fixed point, and the CRC-32 of all that.
#include "kernels/policy/weights.hpp"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include "kernels/policy/layout.hpp"

namespace hayago {
namespace {

constexpr std::string_view kMagic = "HAYAGOPW";
constexpr std::uint32_t kVersion = 1;
constexpr float kStepsPerUnit = 256;
constexpr std::size_t kHeaderBytes = kMagic.size() + 4;
constexpr std::size_t kFileBytes =
    kHeaderBytes + std::size_t{2} * (playout_layout::kSize + prior_layout::kSize) + 4;

constexpr unsigned char kEmbedded[] = {
// NOLINT(*-avoid-c-arrays): its length is the file's.
#include "policy_weights.inc"
};

void append_number(std::string& bytes, std::uint32_t value, int width) {
  for (int i = 0; i < width; ++i) bytes.push_back(static_cast<char>(value >> 8 * i));
}

std::uint32_t read_number(std::string_view bytes, std::size_t offset, int width) {
  std::uint32_t value = 0;
  for (int i = 0; i < width; ++i)
    value |= std::uint32_t{static_cast<unsigned char>(bytes[offset + i])} << 8 * i;
  return value;
}

std::uint32_t checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace

std::string encode_weights(const Weights& weights) {
  std::string bytes(kMagic);
  append_number(bytes, kVersion, 4);
  for (const auto* model : {&weights.playout, &weights.prior}) {
    for (const float weight : *model) {
      append_number(bytes, std::clamp<long>(std::lround(weight * kStepsPerUnit), INT16_MIN, INT16_MAX), 2);
    }
  }
  append_number(bytes, checksum(bytes), 4);
  return bytes;
}

Weights decode_weights(std::string_view bytes) {
  if (!bytes.starts_with(kMagic) || bytes.size() < kHeaderBytes)
    throw std::runtime_error("not a Hayago weights file");
  if (const std::uint32_t version = read_number(bytes, kMagic.size(), 4); version != kVersion) {
    throw std::runtime_error(
        fmt::format("its format is version {}, and this Hayago reads version {}", version, kVersion));
  }
  if (bytes.size() != kFileBytes) {
    throw std::runtime_error(bytes.size() < kFileBytes ? "damaged: it is cut short"
                                                       : "damaged: it is too long");
  }
  if (read_number(bytes, kFileBytes - 4, 4) != checksum(bytes.substr(0, kFileBytes - 4))) {
    throw std::runtime_error("damaged: its checksum is wrong");
  }

  Weights weights{std::vector<float>(playout_layout::kSize), std::vector<float>(prior_layout::kSize)};
  std::size_t offset = kHeaderBytes;
  for (auto* model : {&weights.playout, &weights.prior}) {
    for (float& weight : *model) {
      weight = static_cast<float>(static_cast<std::int16_t>(read_number(bytes, offset, 2))) / kStepsPerUnit;
      offset += 2;
    }
  }
  return weights;
}

std::shared_ptr<const Weights> embedded_weights() {
  static const auto weights = std::make_shared<const Weights>(
      decode_weights({reinterpret_cast<const char*>(kEmbedded), sizeof kEmbedded}));
  return weights;
}

std::shared_ptr<const Weights> load_weights(const std::filesystem::path& file) {
  try {
    std::ifstream stream(file, std::ios::binary);
    // One byte more than a good file has, which is enough to tell a longer one.
    std::string bytes(kFileBytes + 1, '\0');
    stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (!stream.is_open() || stream.bad()) throw std::runtime_error(std::strerror(errno));
    bytes.resize(stream.gcount());
    return std::make_shared<const Weights>(decode_weights(bytes));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot use the weights in {}: {}", file.string(), error.what()));
  }
}

}  // namespace hayago
