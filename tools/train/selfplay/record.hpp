// A finished game with its labels, and the line of JSON that stores it. docs/selfplay.md has the format.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/search/search.hpp"

namespace hayago::selfplay {

inline constexpr int kMaxPolicyMoves = 16;

// One move of the game. Values are for Black.
struct Ply {
  Move move;
  bool is_example = false;        // Whether the position before it is to be learnt from.
  std::optional<Estimate> value;  // Of that position, by the search.
  std::vector<MovePrior> policy;  // What the network should learn there. The moves left out share the rest.
};

struct Record {
  Position start;
  GameTerms terms;
  std::vector<Ply> plies;  // Of alternating colours.
  Estimate outcome;
  std::vector<float> ownership;  // By Point::index, from -1 to 1 for Black.
  bool is_held_out = false;
};

// With its line end.
std::string format_record(const Record& record);
// Throws std::runtime_error with the fault. Whether the moves are legal is not checked.
Record parse_record(std::string_view line);

}  // namespace hayago::selfplay
