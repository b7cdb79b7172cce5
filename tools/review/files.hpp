// Which records a review reads, and where it writes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/base/files.hpp"
#include "engine/go/sgf/sgf.hpp"
#include "tools/cli/command_line.hpp"

namespace hayago::review {

inline constexpr const char* kProblemsFile = "review-problems.sgf";

struct Input {
  std::filesystem::path file;
  std::filesystem::path stem;  // Of its outputs, with their folder.
};

// A folder stands for the SGF files in and below it, by name and without earlier reviews. With `out`, the
// outputs go there, in the same subfolders. A folder that has none, or cannot be read, adds a fault.
std::vector<Input> find_inputs(const Arguments& operands, const std::filesystem::path& out,
                               std::vector<std::string>& faults);

// Whether the file's name is that of a review.
bool is_review(const std::filesystem::path& file);

// The files of one game's review. None replaces anything but an earlier review of the same game.
struct Outputs {
  Outputs(const std::string& stem, const std::filesystem::path& input, const SgfGame& record);

  // Throws ForeignFile.
  void require_replaceable() const;

  std::string source;  // Stands in each file for the way from it to the input.
  struct File {
    std::filesystem::path path;
    FileKind kind;
  } sgf, page, json, progress;  // The last holds the searches, until the others are written.
};

}  // namespace hayago::review
