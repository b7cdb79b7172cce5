// Which records a review reads, and where it writes.
#pragma once

#include <filesystem>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/cli/command_line.hpp"
#include "tools/match/journal.hpp"

namespace hayago::review {

// Why one game gets no review. The others go on.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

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

struct Outputs {
  explicit Outputs(const std::string& stem);

  std::filesystem::path sgf;
  std::filesystem::path page;
  std::filesystem::path json;
  std::filesystem::path progress;  // Lasts until the others are written.
};

// The searches of an unfinished review. One process at a time may hold it, and any other gets a Refusal.
class ProgressFile {
 public:
  explicit ProgressFile(std::filesystem::path file);

  std::string read() const;
  void append(std::string_view lines) { journal_.append(lines); }
  void remove() const { std::filesystem::remove(file_); }

 private:
  std::filesystem::path file_;
  match::Journal journal_;
};

// Keeps a review from replacing an input, a review of the same run or somebody's own work.
class OutputGuard {
 public:
  explicit OutputGuard(std::vector<std::string> inputs) : inputs_(std::move(inputs)) {}

  // Both throw Refusal. The first is for every game, and the second for those that will be written.
  void reserve(const Outputs& outputs);
  void check_writing(const Outputs& outputs) const;

 private:
  std::vector<std::string> inputs_;
  std::set<std::filesystem::path> reserved_;
};

}  // namespace hayago::review
