#include "engine/base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

namespace hayago::gtp {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kPermissions = 0666;  // Less the umask.
constexpr const char* kDraftSuffix = ".part";

[[noreturn]] void fail(const char* action, const fs::path& file) {
  const int error = errno;
  throw std::system_error(error, std::generic_category(),
                          std::string("cannot ") + action + " " + file.string());
}

// Devices, pipes and some network file systems cannot do this, and have no need to.
void sync(const Descriptor& descriptor, const fs::path& file) {
  if (fsync(descriptor.get()) != 0 && errno != EINVAL) fail("write", file);
}

}  // namespace

Descriptor open_file(const fs::path& file, int flags) {
  Descriptor descriptor(open(file.c_str(), flags | O_CLOEXEC, kPermissions));
  if (!descriptor.is_open()) fail("open", file);
  return descriptor;
}

void write_durably(const Descriptor& descriptor, std::string_view text, const fs::path& file) {
  if (!write_all(descriptor.get(), text)) fail("write", file);
  sync(descriptor, file);
}

void sync_folder(const fs::path& folder) { sync(open_file(folder, O_RDONLY), folder); }

Draft::Draft(fs::path file) : file_(std::move(file)), target_(file_) {
  struct stat old{};
  const bool exists = stat(file_.c_str(), &old) == 0;
  if (exists && access(file_.c_str(), W_OK) != 0) fail("write", file_);
  if (!exists || S_ISREG(old.st_mode)) {
    if (exists) target_ = fs::canonical(file_);
    part_ = target_.string() + kDraftSuffix;
  }
  const fs::path& written = part_.empty() ? file_ : part_;
  descriptor_ = Descriptor(open(written.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, kPermissions));
  if (!descriptor_.is_open()) fail("write", file_);
  // A private file stays private, on the file systems that have permissions.
  if (exists && !part_.empty()) fchmod(descriptor_.get(), old.st_mode);
}

Draft::~Draft() {
  if (!part_.empty()) unlink(part_.c_str());
}

void Draft::append(std::string_view text) {
  if (!write_all(descriptor_.get(), text)) fail("write", file_);
}

void Draft::publish(std::string_view contents) {
  write_durably(descriptor_, contents, file_);
  if (!part_.empty() && rename(part_.c_str(), target_.c_str()) != 0) fail("write", file_);
  part_.clear();
}

bool would_overwrite(const fs::path& output, const fs::path& input) {
  std::error_code absent;
  const fs::path draft = fs::weakly_canonical(output, absent).string() + kDraftSuffix;
  return fs::is_regular_file(input, absent) &&
         (fs::equivalent(output, input, absent) || fs::equivalent(draft, input, absent));
}

}  // namespace hayago::gtp
