// Reads ladders move by move. The playouts' own reader follows one line on a still board, and errs both ways
// where the ladder meets other stones.
#pragma once

#include "kernels/playout/heavy/fast_board.hpp"

namespace hayago::cpu {

// One question each. A ko, or a fight that outlasts the reading, counts as an escape.
template <class Rows>
class Ladder {
 public:
  // With the runner to move, and its chain in atari.
  bool escapes(const FastBoard<Rows>& board, Rows chain) {
    const Rows beside = adjacent(chain);
    const Rows extension = beside & board.empty();
    const Rows prey = flood(beside & board.foe() & board.atari(), board.foe());
    for (Rows left = adjacent(prey) & board.empty() & ~extension; any(left); left &= ~first_only(left)) {
      if (any(left & board.ko())) return true;
      const Trial<Rows> capture = board.try_move(first_cell(left));
      if (count(extension | (beside & capture.captured)) > kWeakLiberties) return true;
      if (!is_caught(after(board, capture), chain)) return true;
    }
    return any(extension & board.legal_points()) && !dies_after(board, board.try_move(first_cell(extension)));
  }

  // Whether the chain that the runner's move makes is caught.
  bool dies_after(const FastBoard<Rows>& board, const Trial<Rows>& run) {
    if (run.chain.liberty_count != kWeakLiberties) return run.chain.liberty_count == 1;
    return is_caught(after(board, run), run.chain.stones);
  }

 private:
  // Enough to cross the largest board twice.
  static constexpr int kMostTurns = 4 * kMaxBoardSize;

  static FastBoard<Rows> after(FastBoard<Rows> board, const Trial<Rows>& move) {
    board.play(move);
    return board;
  }

  // With the chaser to move.
  bool is_caught(const FastBoard<Rows>& board, Rows chain) {
    if (!any(chain & board.weak()) || --turns_left_ < 0) return false;
    const Rows liberties = adjacent(chain) & board.empty();
    const Rows blocks = liberties & board.legal_points();
    if (any(chain & board.atari())) return any(blocks);
    for (Rows left = blocks; any(left); left &= ~first_only(left)) {
      const Rows block = first_only(left);
      const bool leaves_room = count(adjacent(liberties ^ block) & board.empty() & ~block) > kWeakLiberties;
      if (leaves_room) continue;
      const FastBoard<Rows> next = after(board, board.try_move(first_cell(block)));
      if (any(chain & next.atari()) && !escapes(next, chain)) return true;
    }
    return false;
  }

  int turns_left_ = kMostTurns;
};

}  // namespace hayago::cpu
