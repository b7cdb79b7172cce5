// Reads a whole file, up to a limit.
#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace hayago {

// The message is "cannot read FILE: cause".
class ReadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Also reads pipes. Throws ReadError.
std::string read_file(const std::filesystem::path& file, std::size_t max_mib);

}  // namespace hayago
