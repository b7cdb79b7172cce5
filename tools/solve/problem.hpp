// Finds the position and the group that an SGF record asks about.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/go/sgf/sgf.hpp"
#include "engine/life/solver/solver.hpp"

namespace hayago::solve {

enum class Choice : std::uint8_t { kFlag, kMarks, kGuess };

struct Problem {
  Board board;
  Group group;
  Choice chosen_by = Choice::kGuess;
  Color to_move = Color::kBlack;  // By the record.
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

// What comes of some moves, played in turn by `first` and its opponent. They open the answer's line, and the
// first of them is its key. Throws ProblemError.
Answer try_moves(const Problem& problem, Color first, std::span<const Move> moves, std::uint64_t max_nodes);

}  // namespace hayago::solve
