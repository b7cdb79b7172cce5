// Which stones belong together, and which of them a problem is about.
#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "engine/life/solver/area.hpp"

namespace hayago::solve {

// A question that cannot be put to the solver. The message gives the cause.
class ProblemError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Chains of one colour with no more than two empty points between them.
struct Group {
  Color color = Color::kBlack;
  Area stones;
  int room = 0;  // The empty points that are nearer to it than to the other colour.
};

std::vector<Group> find_groups(const Layout& layout);

// One stone stands for its whole group, and several for just their chains. With none, this guesses: a large
// group with little room. Throws ProblemError.
Group choose_group(const Board& board, std::span<const Point> marks);

}  // namespace hayago::solve
