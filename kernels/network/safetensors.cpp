#include "kernels/network/safetensors.hpp"

#include <Eigen/Core>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <numeric>
#include <stdexcept>

#include "kernels/playout/weights/weights_file.hpp"

namespace hayago {
namespace {

constexpr std::size_t kLengthBytes = 8;
constexpr std::size_t kMaxHeaderBytes = 1 << 16;

// A name from the file, fit for a message of one line.
std::string quoted(const std::string& name) { return nlohmann::json(name).dump(); }

}  // namespace

std::vector<float> take_halves(std::string_view& bytes, std::size_t count) {
  std::vector<float> values(count);
  for (float& value : values) {
    value = static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(take_number<std::uint16_t>(bytes)));
    if (!std::isfinite(value)) throw std::runtime_error("damaged: a weight is not finite");
  }
  return values;
}

bool Safetensors::recognizes(std::string_view bytes) {
  return bytes.size() > kLengthBytes && bytes[kLengthBytes] == '{' &&
         take_number<std::uint64_t>(bytes) <= kMaxHeaderBytes;
}

Safetensors::Safetensors(std::string_view bytes) {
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

std::string Safetensors::metadata(const std::string& key) const {
  const auto found = metadata_.find(key);
  return found == metadata_.end() ? "" : found->second;
}

const Safetensors::Shape& Safetensors::shape(const std::string& name) const {
  if (!contains(name)) throw std::runtime_error(fmt::format("it lacks the tensor {}", quoted(name)));
  return tensors_.at(name).shape;
}

std::vector<float> Safetensors::take(const std::string& name, const Shape& expected) {
  const std::size_t count = std::reduce(expected.begin(), expected.end(), std::int64_t{1}, std::multiplies());
  if (shape(name) != expected || tensors_.at(name).bytes.size() != count * sizeof(std::uint16_t)) {
    throw std::runtime_error(
        fmt::format("its tensor {} does not have the shape {}", quoted(name), fmt::join(expected, "x")));
  }
  return take_halves(tensors_.extract(name).mapped().bytes, count);
}

void Safetensors::require_all_taken() const {
  if (!tensors_.empty())
    throw std::runtime_error(fmt::format("it has an unknown tensor, {}", quoted(tensors_.begin()->first)));
}

}  // namespace hayago
