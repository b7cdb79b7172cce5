// A finished game with its labels, and the line of JSON that stores it. docs/selfplay.md has the format.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/search/search.hpp"

namespace hayago::selfplay {

inline constexpr int kMaxPolicyMoves = 16;
inline constexpr float kMaxWeight = 100;

using OwnershipMap = std::vector<float>;  // By Point::index, from -1 to 1 for Black.

// One move of the game. Values are for Black.
struct Ply {
  Move move;
  bool is_example = false;        // Whether the position before it is to be learnt from.
  std::optional<Estimate> value;  // Of that position, by the search.
  std::vector<MovePrior> policy;  // What the network should learn there. The moves left out share the rest.
  OwnershipMap ownership;         // By the search, every few moves.
  float weight = 1;               // How often the trainer draws it.
};

struct Record {
  Position start;
  GameTerms terms;
  std::vector<Ply> plies;  // Of alternating colours.
  Estimate outcome;
  OwnershipMap ownership;
  bool is_held_out = false;
  // Played without a search. Its groups die more easily, so it teaches only an ownership of its own.
  bool is_hasty = false;

  void end_with(OwnershipMap final_ownership);  // Counts the outcome too.
};

Estimate outcome_of(double black_lead, double komi);

// With its line end.
std::string format_record(const Record& record);
// Throws std::runtime_error with the fault. Whether the moves are legal is not checked.
Record parse_record(std::string_view line);

struct ValueTarget {
  Estimate value;
  OwnershipMap ownership;
};

// What the position before each move, and the last one, should be judged as, for Black. Later searches have
// seen more than this one, and the outcome has seen all but scatters widely: this is TD(lambda) between them.
std::vector<ValueTarget> value_targets(const Record& record);

}  // namespace hayago::selfplay
