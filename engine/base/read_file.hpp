// Reads a whole file, up to a limit.
#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace hayago {

class ReadError : public std::runtime_error {
 public:
  ReadError(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error("cannot read " + file.string() + ": " + cause), cause_(cause) {}

  const std::string& cause() const { return cause_; }

 private:
  std::string cause_;
};

// Also reads pipes. Throws ReadError.
std::string read_file(const std::filesystem::path& file, std::size_t max_mib);

}  // namespace hayago
