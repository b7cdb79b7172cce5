// Replacing a file in one step.
#include "engine/base/files.hpp"

#include <doctest/doctest.h>

#include <system_error>

#include "tests/support/errors.hpp"
#include "tests/support/temporary_folder.hpp"

namespace hayago::gtp {
namespace {

namespace fs = std::filesystem;

const FileKind kNotes = FileKind::starting_with("a note", "note");

auto file_count(const test::TemporaryFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator());
}

TEST_CASE("a draft that is never published leaves the old file and nothing else") {
  const test::TemporaryFolder folder;
  const fs::path file = folder.write("game.sgf", "note 1");
  {
    const Draft draft(file, kNotes);
    CHECK(test::file_contents(file) == "note 1");
  }
  CHECK(test::file_contents(file) == "note 1");
  CHECK(file_count(folder) == 1);
}

TEST_CASE("a replaced file keeps its permissions and the links to it") {
  const test::TemporaryFolder folder;
  const fs::path file = folder.write("game.sgf", "note 1");
  const fs::path link = folder.path() / "latest.sgf";
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(file, owner_only);
  fs::create_symlink(file, link);
  Draft(link, kNotes).publish("note 2");
  CHECK(test::file_contents(file) == "note 2");
  CHECK(fs::is_symlink(link));
  CHECK(fs::status(file).permissions() == owner_only);
  CHECK(file_count(folder) == 2);
}

TEST_CASE("two drafts of one file do not mix") {
  const test::TemporaryFolder folder;
  const fs::path file = folder.write("shared", "");
  Draft first(file, kNotes);
  first.append("note of the first");
  Draft second(file, kNotes);
  second.append("note 2");
  first.publish(", whole");
  CHECK(test::file_contents(file) == "note of the first, whole");
  second.publish("");
  CHECK(test::file_contents(file) == "note 2");
  CHECK(file_count(folder) == 1);
}

TEST_CASE("a file of another kind is not replaced, even if it came after the draft") {
  const test::TemporaryFolder folder;
  const fs::path file = folder.path() / "thesis";
  Draft draft(file, kNotes);
  folder.write("thesis", "mine");
  test::check_error<ForeignFile>("thesis is not a note", [&] { draft.publish("note"); });
  CHECK_THROWS_AS(Draft(file, kNotes), ForeignFile);
  CHECK(test::file_contents(file) == "mine");
}

TEST_CASE("a file that cannot be written is named, before any work if possible") {
  const test::TemporaryFolder folder;
  test::check_error<std::system_error>(
      "a.sgf: No such file", [&] { const Draft draft(folder.path() / "missing" / "a.sgf", kNotes); });
  test::check_error<std::system_error>("Is a directory", [&] { const Draft draft(folder.path(), kNotes); });
  test::check_error<std::system_error>("cannot write /dev/full: No space",
                                       [] { Draft("/dev/full", kNotes).publish("text"); });
}

}  // namespace
}  // namespace hayago::gtp
