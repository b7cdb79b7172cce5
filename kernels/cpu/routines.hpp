// The host's instances of the warp code, one for each instruction set and range of board sizes.
#pragma once

#include <span>
#include <vector>

#include "kernels/network/input.hpp"
#include "kernels/network/policy.hpp"
#include "kernels/playout/heavy/move_list.hpp"
#include "kernels/playout/heavy/tables.hpp"
#include "kernels/playout/job.hpp"
#include "kernels/playout/outcome.hpp"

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
  const PatternTables& tables;
  const Leaf& leaf;

  const PlayoutRoot& root() const { return job.roots[leaf.root]; }
};

struct Routines {
  Start (*prepare)(const Position&);
  Start (*start_after)(const Start&, std::span<const Move>);
  void (*list_moves)(const Start&, std::span<const Move>, MoveList&);
  // Overwrites every point with its stones and liberties. Given `moves`, it adds the fights, and finds those
  // worth searching.
  void (*describe)(const Start&, PlaneWriter, PointSet* moves);
  decltype(hayago::find_odds)* find_odds;
  decltype(hayago::find_likeliest)* find_likeliest;
  void (*play_leaf)(const LeafTask&, const LeafSums&);
};

const Routines& portable_routines(BoardSize size);
const Routines& avx2_routines(BoardSize size);

// The fastest that this processor can run.
const Routines& routines(BoardSize size);

struct RecordedPlayout {
  std::vector<Move> moves;
  int score = 0;
};

// One playout from the job's first root.
inline RecordedPlayout record_playout(const PlayoutJob& job, const PatternTables& tables,
                                      std::uint64_t playout = 0) {
  LeafTotals totals;
  std::vector<Move> moves(max_playout_moves(job.board_size()));
  routines(job.board_size())
      .play_leaf({job, tables, {.first_playout = playout}}, {.totals = &totals, .moves = moves});
  moves.resize(totals.moves);
  return {moves, totals.score};
}

}  // namespace hayago::cpu
