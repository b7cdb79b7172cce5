// Reads half-precision tensors from a safetensors file: a 64-bit length, a JSON header, and the data.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hayago {

// Little-endian IEEE 754 binary16. Removes them from the front of `bytes`, and refuses any that is not
// finite.
std::vector<float> take_halves(std::string_view& bytes, std::size_t count);

// Faults are thrown as std::runtime_error.
class Safetensors {
 public:
  using Shape = std::vector<std::int64_t>;

  static bool recognizes(std::string_view bytes);

  // The bytes must outlive it.
  explicit Safetensors(std::string_view bytes);

  std::string metadata(const std::string& key) const;  // Empty if absent.
  std::string_view data() const { return data_; }
  bool contains(const std::string& name) const { return tensors_.contains(name); }
  const Shape& shape(const std::string& name) const;

  // Each tensor can be taken once.
  std::vector<float> take(const std::string& name, const Shape& expected);
  void require_all_taken() const;

 private:
  struct Tensor {
    Shape shape;
    std::string_view bytes;
  };

  std::string_view data_;
  std::map<std::string, std::string> metadata_;
  std::map<std::string, Tensor> tensors_;
};

}  // namespace hayago
