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

// The job's first playout, from its first root.
inline RecordedPlayout record_playout(PlayoutJob job, const PatternTables& tables) {
  job.leaf_playouts = 1;
  LeafTotals totals;
  std::vector<Move> moves(max_playout_moves(job.board_size()));
  routines(job.board_size())
      .play_leaf({job, job.roots.front(), tables, {}, job.first_playout},
                 {.totals = &totals, .moves = moves});
  moves.resize(totals.moves);
  return {moves, totals.score};
}

}  // namespace hayago::cpu
