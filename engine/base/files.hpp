// Writing files so that they survive a crash or a full disk. All throw std::system_error, naming the file.
#pragma once

#include <filesystem>
#include <string_view>

#include "engine/base/descriptor.hpp"

namespace hayago::gtp {

// The flags are those of open(2).
Descriptor open_file(const std::filesystem::path& file, int flags);

// Returns once the text is on the disk. `file` is for the error message.
void write_durably(const Descriptor& descriptor, std::string_view text, const std::filesystem::path& file);

// Makes the names of a folder's new files durable.
void sync_folder(const std::filesystem::path& folder);

// A file's next contents, kept in FILE.part until they are whole. A link is followed, and a device or a pipe
// is written directly.
class Draft {
 public:
  // Throws if the file cannot be written, so make the draft before any long work.
  explicit Draft(std::filesystem::path file);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  // Empty if the file is written directly.
  const std::filesystem::path& part() const { return part_; }
  // For contents too large to hold at once: what `publish` is given follows these.
  void append(std::string_view text);
  // Call once. Afterwards the file holds its old contents or the new, never a part.
  void publish(std::string_view contents);

 private:
  std::filesystem::path file_;
  std::filesystem::path target_;  // The file behind any links.
  std::filesystem::path part_;    // Empty when there is none to remove.
  Descriptor descriptor_;
};

// Whether writing `output`, or its draft, would change the regular file `input`, under whatever name. Does
// not throw.
bool would_overwrite(const std::filesystem::path& output, const std::filesystem::path& input);

inline void replace_file(const std::filesystem::path& file, std::string_view contents) {
  Draft(file).publish(contents);
}

}  // namespace hayago::gtp
