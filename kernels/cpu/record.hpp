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
