// What `hayago solve` prints for one problem.
#pragma once

#include <optional>
#include <string>

#include "engine/life/solver/solver.hpp"
#include "tools/solve/problem.hpp"

namespace hayago::solve {

struct Report {
  std::string file;
  int number = 1;                  // In the file.
  std::optional<Problem> problem;  // None if the record could not be understood.
  Solution solution;
  std::optional<Answer> tried;  // With it, the solution has one answer: for the same side.
  std::string error;            // If there is no solution.

  // The file's name, with the number from its second problem on.
  std::string title() const;
};

// A few lines, for a report with no error.
std::string format_text(const Report& report, bool has_diagrams);
// The position, with a variation for each line. Likewise.
SgfTree format_tree(const Report& report);
// One line.
std::string format_json(const Report& report);

}  // namespace hayago::solve
