// The host's instances of the warp code, one for each instruction set and range of board sizes.
#pragma once

#include <span>

#include "kernels/playout/heavy/move_list.hpp"
#include "kernels/playout/heavy/tables.hpp"
#include "kernels/playout/job.hpp"

namespace hayago::cpu {

// Where a leaf's playouts add their results. Empty spans are left out.
struct LeafSums {
  LeafTotals* totals = nullptr;
  std::span<AmafCount> amaf;
  std::span<OwnerCount> ownership;
  std::span<Move> moves;  // Takes the moves of the last playout; needs room for max_playout_moves.
};

struct LeafTask {
  const PlayoutJob& job;
  const PlayoutRoot& root;
  const PatternTables& tables;
  std::span<const Move> path;
  std::uint64_t first_playout;
};

struct Routines {
  Start (*prepare)(const Position&);
  Position (*position_after)(const Start&, std::span<const Move>);
  void (*list_moves)(const Start&, std::span<const Move>, MoveList&, Listing);
  void (*play_leaf)(const LeafTask&, const LeafSums&);
};

const Routines& portable_routines(int size);
const Routines& avx2_routines(int size);

// The fastest that this processor can run.
const Routines& routines(int size);

}  // namespace hayago::cpu
