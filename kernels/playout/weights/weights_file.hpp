// The frame of every file of weights: a magic, a 32-bit version, a body, and the CRC-32 of all that. Numbers
// are little-endian. Faults are thrown as std::runtime_error.
#pragma once

#include <boost/endian/conversion.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace hayago {

class WeightsFormat {
 public:
  // `kind` names such a file in messages.
  constexpr WeightsFormat(std::string_view kind, std::string_view magic, std::uint32_t version)
      : kind_(kind), magic_(magic), version_(version) {}

  std::string frame(std::string_view body) const;
  // The version and the checksum of a good file.
  std::string describe(std::string_view bytes) const;

  // What follows the version, unchecked but for its least length. It may hold what `body` needs to be told.
  std::string_view peek(std::string_view bytes, std::size_t least_bytes) const;
  std::string_view body(std::string_view bytes, std::size_t body_bytes) const;

 private:
  std::size_t header_bytes() const { return magic_.size() + sizeof version_; }

  std::string_view kind_;
  std::string_view magic_;
  std::uint32_t version_;
};

// CRC-32.
std::uint32_t checksum(std::string_view bytes);

template <class Integer>
void append_number(std::string& bytes, Integer value) {
  boost::endian::native_to_little_inplace(value);
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// Removes the number from the front of `bytes`.
template <class Integer>
Integer take_number(std::string_view& bytes) {
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  bytes.remove_prefix(sizeof(Integer));
  return boost::endian::endian_load<Integer, sizeof(Integer), boost::endian::order::little>(first);
}

}  // namespace hayago
