// File operations that survive a crash or a full disk. All throw std::system_error, naming the file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "gtp/descriptor.hpp"

namespace hayago::match {

std::string read_file(const std::filesystem::path& file);

// Afterwards the file holds its old contents or the new, never a part.
void replace_file(const std::filesystem::path& file, std::string_view contents);

// Makes the names of a folder's new files durable.
void sync_folder(const std::filesystem::path& folder);

// A file that only grows, and that one process at a time may hold.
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
