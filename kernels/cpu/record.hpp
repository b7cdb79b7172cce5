// One playout with its moves written down.
#pragma once

#include <vector>

#include "kernels/cpu/routines.hpp"
#include "kernels/playout/outcome.hpp"

namespace hayago::cpu {

struct RecordedPlayout {
  std::vector<Move> moves;
  int score = 0;
};

// The job's first playout, from its root.
inline RecordedPlayout record_playout(PlayoutJob job, const PatternTables& tables) {
  job.leaf_playouts = 1;
  const Start start = prepare_start(job.root);
  LeafTotals totals;
  std::vector<Move> moves(max_playout_moves(job.root.size));
  routines(job.root.size)
      .play_leaf({job, start, tables, {}, job.first_playout}, {.totals = &totals, .moves = moves});
  moves.resize(totals.moves);
  return {moves, totals.score};
}

}  // namespace hayago::cpu
