#include "tools/match/files.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace hayago::match {
namespace {

namespace fs = std::filesystem;
using gtp::Descriptor;

constexpr mode_t kPermissions = 0666;  // Less the umask.
constexpr std::size_t kReadSize = 1 << 16;

[[noreturn]] void fail(int error, const std::string& action, const fs::path& file) {
  throw std::system_error(error, std::generic_category(), "cannot " + action + " " + file.string());
}

Descriptor open_file(const fs::path& file, int flags) {
  Descriptor descriptor(open(file.c_str(), flags | O_CLOEXEC, kPermissions));
  if (!descriptor.is_open()) fail(errno, "open", file);
  return descriptor;
}

// Returns errno, or 0.
int write_durably(const Descriptor& descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor.get(), text.data(), text.size());
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) text.remove_prefix(count);
  }
  return fdatasync(descriptor.get()) == 0 ? 0 : errno;
}

}  // namespace

std::string read_file(const fs::path& file) {
  const Descriptor descriptor = open_file(file, O_RDONLY);
  std::string contents;
  std::array<char, kReadSize> buffer;
  while (const ssize_t count = read(descriptor.get(), buffer.data(), buffer.size())) {
    if (count < 0 && errno != EINTR) fail(errno, "read", file);
    if (count > 0) contents.append(buffer.data(), count);
  }
  return contents;
}

void replace_file(const fs::path& file, std::string_view contents) {
  const fs::path draft = file.string() + ".part";
  int error = write_durably(open_file(draft, O_WRONLY | O_CREAT | O_TRUNC), contents);
  if (error == 0 && rename(draft.c_str(), file.c_str()) != 0) error = errno;
  if (error != 0) {
    unlink(draft.c_str());
    fail(error, "write", file);
  }
}

void sync_folder(const fs::path& folder) {
  // Some network file systems cannot do this, and have no need to.
  if (fsync(open_file(folder, O_RDONLY).get()) != 0 && errno != EINVAL) fail(errno, "write", folder);
}

Journal::Journal(fs::path file)
    : file_(std::move(file)), descriptor_(open_file(file_, O_WRONLY | O_CREAT | O_APPEND)) {
  // Any other failure means a file system without locks, as some clusters have.
  if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw std::runtime_error("another match is running in " + file_.parent_path().string() +
                             "; give each match or shard its own --out");
  }
}

void Journal::append(std::string_view text) {
  const off_t old_size = lseek(descriptor_.get(), 0, SEEK_END);
  if (const int error = write_durably(descriptor_, text)) {
    // Should this fail too, readers drop the unfinished line.
    [[maybe_unused]] const int status = ftruncate(descriptor_.get(), old_size);
    fail(error, "write", file_);
  }
}

}  // namespace hayago::match
