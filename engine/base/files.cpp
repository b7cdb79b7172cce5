#include "engine/base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace hayago {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kPermissions = 0666;           // Less the umask.
constexpr std::size_t kLongestDraftStem = 200;  // Leaves room for the suffix in a name of 255 bytes.

[[noreturn]] void fail_writing(const fs::path& file) {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), "cannot write " + file.string());
}

// `name` is for the error message.
Descriptor open_output(const fs::path& file, int flags, const fs::path& name) {
  Descriptor descriptor(open(file.c_str(), flags | O_CLOEXEC, kPermissions));
  if (!descriptor.is_open()) fail_writing(name);
  return descriptor;
}

// Devices, pipes and some network file systems cannot sync, and have no need to.
void write_to_disk(const Descriptor& descriptor, std::string_view text, const fs::path& file) {
  if (!write_all(descriptor.get(), text) || (fsync(descriptor.get()) != 0 && errno != EINVAL))
    fail_writing(file);
}

// Stops once it has more than `enough`.
std::string read_start(const fs::path& file, std::size_t enough) {
  const Descriptor descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!descriptor.is_open()) throw ReadError(file, std::generic_category().message(errno));
  std::string text;
  std::error_code has_no_size;
  if (const std::uintmax_t size = fs::file_size(file, has_no_size); size <= enough) text.reserve(size);
  std::array<char, 1 << 16> block;
  for (ssize_t count = 1; count != 0 && text.size() <= enough;) {
    count = read(descriptor.get(), block.data(), block.size());
    if (count < 0 && errno != EINTR) throw ReadError(file, std::generic_category().message(errno));
    if (count > 0) text.append(block.data(), count);
  }
  return text;
}

// Random, since a process's number is not unique among the machines that share a folder.
fs::path draft_name(const fs::path& file) {
  std::uint32_t tag = 0;
  if (getrandom(&tag, sizeof tag, 0) < 0) fail_writing(file);
  return file.parent_path() /
         fmt::format("{}.{:08x}.part", file.filename().string().substr(0, kLongestDraftStem), tag);
}

}  // namespace

std::string read_file(const fs::path& file, std::size_t max_mib) {
  const std::size_t most = max_mib << 20;
  std::error_code has_no_size;
  if (fs::file_size(file, has_no_size) <= most || has_no_size) {
    if (std::string text = read_start(file, most); text.size() <= most) return text;
  }
  throw ReadError(file, fmt::format("it has more than {} MiB", max_mib));
}

FileKind FileKind::starting_with(std::string name, std::string magic) {
  return {std::move(name),
          [magic = std::move(magic)](std::string_view text) { return text.starts_with(magic); }};
}

void FileKind::require(const fs::path& file) const {
  if (std::error_code absent; !fs::is_regular_file(file, absent)) return;
  try {
    if (const std::string text = read_start(file, bytes_needed); text.empty() || recognizes(text)) return;
  } catch (const ReadError& error) {
    throw ForeignFile(fmt::format("{}; so it is left alone", error.what()));
  }
  throw ForeignFile(
      fmt::format("{} is not {}, so it is left alone; move it, or write elsewhere", file.string(), name));
}

Draft::Draft(fs::path file, FileKind kind) : file_(std::move(file)), kind_(std::move(kind)), target_(file_) {
  struct stat old{};
  const bool exists = stat(file_.c_str(), &old) == 0;
  if (exists ? access(file_.c_str(), W_OK) != 0 : errno != ENOENT) fail_writing(file_);
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = open_output(file_, O_WRONLY, file_);
    return;
  }
  kind_.require(file_);
  if (exists) target_ = fs::canonical(file_);
  part_ = draft_name(target_);
  descriptor_ = open_output(part_, O_WRONLY | O_CREAT | O_EXCL, file_);
  // A private file stays private, on the file systems that have permissions.
  if (exists) fchmod(descriptor_.get(), old.st_mode);
}

Draft::~Draft() {
  if (!part_.empty()) unlink(part_.c_str());
}

void Draft::append(std::string_view text) {
  if (!write_all(descriptor_.get(), text)) fail_writing(file_);
}

void Draft::publish(std::string_view contents) {
  write_to_disk(descriptor_, contents, file_);
  if (part_.empty()) return;
  kind_.require(target_);
  if (rename(part_.c_str(), target_.c_str()) != 0) fail_writing(file_);
  part_.clear();
}

Journal::Journal(fs::path file, const std::string& if_in_use, Opening opening)
    : file_(std::move(file)),
      descriptor_(open_output(
          file_, O_WRONLY | O_CREAT | O_APPEND | (opening == Opening::kNewOnly ? O_EXCL : 0), file_)) {
  // Any other failure means a file system without locks, as some clusters have.
  if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) throw FileInUse(if_in_use);
}

void Journal::append(std::string_view text) {
  const off_t old_size = lseek(descriptor_.get(), 0, SEEK_END);
  try {
    write_to_disk(descriptor_, text, file_);
  } catch (const std::system_error&) {
    // Should this fail too, readers drop the unfinished line.
    [[maybe_unused]] const int status = ftruncate(descriptor_.get(), old_size);
    throw;
  }
}

void sync_folder(const fs::path& folder) { write_to_disk(open_output(folder, O_RDONLY, folder), "", folder); }

}  // namespace hayago
