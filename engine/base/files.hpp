// Reading files, and writing them so that nothing is lost: not to a crash or a full disk, not to a second
// writer, and not to a mistyped name. Writing throws std::system_error, naming the file.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/base/system.hpp"

namespace hayago {

struct ReadError : std::runtime_error {
  ReadError(const std::filesystem::path& file, const std::string& why)
      : std::runtime_error("cannot read " + file.string() + ": " + why), cause(why) {}

  std::string cause;
};

// Also reads pipes. Throws ReadError.
std::string read_file(const std::filesystem::path& file, std::size_t max_mib);

// A kind of output. A command replaces only files of the kind that it writes, and empty ones.
struct FileKind {
  std::string name;  // Completes "is not ...".
  std::function<bool(std::string_view)> recognizes;
  std::size_t bytes_needed = 4096;  // How much of a file's start `recognizes` is given.

  static FileKind starting_with(std::string name, std::string magic);
  // Throws ForeignFile if there is a file that is not of this kind.
  void require(const std::filesystem::path& file) const;
};

class ForeignFile : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A file's next contents, kept beside it under a name of their own until they are whole. A link is followed,
// and a device or a pipe is written directly.
class Draft {
 public:
  // Throws if the file cannot or may not be replaced, so make the draft before any long work.
  Draft(std::filesystem::path file, FileKind kind);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  // Empty if the file is written directly.
  const std::filesystem::path& part() const { return part_; }
  // For contents too large to hold at once: what `publish` is given follows these.
  void append(std::string_view text);
  // Call once. It checks the file's kind again, since someone may have saved to it meanwhile. Afterwards the
  // file holds its old contents or the new, never a part.
  void publish(std::string_view contents);

 private:
  std::filesystem::path file_;
  FileKind kind_;
  std::filesystem::path target_;  // The file behind any links.
  std::filesystem::path part_;    // Empty when there is none to remove.
  Descriptor descriptor_;
};

class FileInUse : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A file that only grows, and that one process at a time may hold.
class Journal {
 public:
  enum class Opening : std::uint8_t { kOldOrNew, kNewOnly };

  // Throws FileInUse with the message if another process holds the file.
  Journal(std::filesystem::path file, const std::string& if_in_use, Opening opening = Opening::kOldOrNew);

  const std::filesystem::path& file() const { return file_; }
  // On the disk once it returns. If it throws, the file is as it was.
  void append(std::string_view text);

 private:
  std::filesystem::path file_;
  Descriptor descriptor_;
};

// Puts the names of a folder's new files on the disk.
void sync_folder(const std::filesystem::path& folder);

}  // namespace hayago
