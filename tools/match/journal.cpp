#include "tools/match/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <system_error>

#include "engine/base/files.hpp"

namespace hayago::match {

Journal::Journal(std::filesystem::path file)
    : file_(std::move(file)), descriptor_(gtp::open_file(file_, O_WRONLY | O_CREAT | O_APPEND)) {
  // Any other failure means a file system without locks, as some clusters have.
  if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw std::runtime_error("another match is running in " + file_.parent_path().string() +
                             "; give each match or shard its own --out");
  }
}

void Journal::append(std::string_view text) {
  const off_t old_size = lseek(descriptor_.get(), 0, SEEK_END);
  try {
    gtp::write_durably(descriptor_, text, file_);
  } catch (const std::system_error&) {
    // Should this fail too, readers drop the unfinished line.
    [[maybe_unused]] const int status = ftruncate(descriptor_.get(), old_size);
    throw;
  }
}

}  // namespace hayago::match
