// Scratch files for tests.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace hayago::test {

// A new, empty folder, removed with its contents on destruction.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

  // Creates or replaces a file in the folder, and returns its path.
  std::filesystem::path write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

// Empty if there is no such file.
std::string file_contents(const std::filesystem::path& path);

}  // namespace hayago::test
