// Replacing a file in one step.
#include "engine/base/files.hpp"

#include <doctest/doctest.h>

#include <system_error>

#include "tests/support/errors.hpp"
#include "tests/support/temporary_folder.hpp"

namespace hayago::gtp {
namespace {

namespace fs = std::filesystem;

auto file_count(const test::TemporaryFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator());
}

TEST_CASE("a draft that is never published leaves the old file and nothing else") {
  const test::TemporaryFolder folder;
  const fs::path file = folder.write("game.sgf", "old");
  {
    const Draft draft(file);
    CHECK(test::file_contents(file) == "old");
  }
  CHECK(test::file_contents(file) == "old");
  CHECK(file_count(folder) == 1);
}

TEST_CASE("a replaced file keeps its permissions and the links to it") {
  const test::TemporaryFolder folder;
  const fs::path file = folder.write("game.sgf", "old");
  const fs::path link = folder.path() / "latest.sgf";
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(file, owner_only);
  fs::create_symlink(file, link);
  replace_file(link, "new");
  CHECK(test::file_contents(file) == "new");
  CHECK(fs::is_symlink(link));
  CHECK(fs::status(file).permissions() == owner_only);
  CHECK(file_count(folder) == 2);
}

TEST_CASE("a file that cannot be written is named, before any work if possible") {
  const test::TemporaryFolder folder;
  test::check_error<std::system_error>("a.sgf: No such file",
                                       [&] { const Draft draft(folder.path() / "missing" / "a.sgf"); });
  test::check_error<std::system_error>("Is a directory", [&] { const Draft draft(folder.path()); });
  test::check_error<std::system_error>("cannot write /dev/full: No space",
                                       [] { replace_file("/dev/full", "text"); });
}

}  // namespace
}  // namespace hayago::gtp
