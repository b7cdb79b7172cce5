// Finds the position and the group that an SGF record asks about.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/go/sgf/sgf.hpp"
#include "engine/life/solver/frame.hpp"

namespace hayago::solve {

enum class Choice : std::uint8_t { kFlag, kMarks, kGuess };

struct Problem {
  Board board;
  Group group;
  Choice chosen_by = Choice::kGuess;
};

// What the command line says of it.
struct Question {
  std::vector<std::string> points;  // GTP vertices.
  std::optional<int> after_move;
};

// Stops at the first move: the rest of a problem's main line is a solution, which need not even be legal.
inline const SgfReadOptions kSetupOnly{.before_move = 1};

// For a record that was read with kSetupOnly. Throws ProblemError or SgfError.
Problem pose_problem(const SgfGame& record, const Question& question);

}  // namespace hayago::solve
