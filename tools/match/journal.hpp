// A file that only grows, and that one process at a time may hold.
#pragma once

#include <filesystem>
#include <string_view>

#include "engine/base/descriptor.hpp"

namespace hayago::match {

class Journal {
 public:
  // Creates the file if need be. Throws std::runtime_error if another process holds it.
  explicit Journal(std::filesystem::path file);

  // Durable once it returns. If it throws, the file is as it was.
  void append(std::string_view text);

 private:
  std::filesystem::path file_;
  gtp::Descriptor descriptor_;
};

}  // namespace hayago::match
