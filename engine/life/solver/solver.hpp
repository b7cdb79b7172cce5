// Reads out the life and death of a group.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/go/game.hpp"
#include "engine/life/solver/frame.hpp"

namespace hayago::solve {

enum class Fate : std::uint8_t { kDies, kKo, kSeki, kLives };

// What comes of the group when one side moves first.
struct Answer {
  Color first = Color::kBlack;
  Fate fate = Fate::kDies;
  bool is_sure = false;          // Otherwise the nodes ran out or the frame is in doubt: all this is a guess.
  Move key;                      // A pass if the first player fails whatever it does, or needs no move.
  std::vector<PlayedMove> line;  // Legal on the board. For a ko it ends where a threat is needed.
  std::uint64_t nodes = 0;
};

struct Solution {
  std::vector<Point> zone;  // The points on which moves were tried.
  Doubt doubt = Doubt::kNone;
  std::vector<Answer> answers;
};

// An answer for each of `firsts`, with about `max_nodes` for each. Throws ProblemError.
Solution solve_group(const Board& board, const Group& group, std::span<const Color> firsts,
                     std::uint64_t max_nodes);

enum class Goal : std::uint8_t { kSurvives, kIsLost };

// Whether that comes of a chain, with moves in `zone` alone. Stones that
// reach out of it are safe. Only a defender who is said to be lost has ko threats.
bool is_proved(Goal goal, const Board& board, Point stone, Color first, const Area& zone,
               std::uint64_t max_nodes);

}  // namespace hayago::solve
