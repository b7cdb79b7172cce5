// The light policy: uniform over the legal moves that do not fill an own eye.
#pragma once

#include "kernels/playout/fast_board.hpp"

namespace hayago {

template <class Rows>
class LightPolicy {
 public:
  using PolicyBoard = FastBoard<Rows, 1>;

  HAYAGO_WARP explicit LightPolicy(const PolicyBoard& board)
      : edge_(adjacent(~board.on_board()) & board.on_board()) {}

  // Makes one move and returns its stone, or nothing for a pass.
  template <class Random>
  HAYAGO_WARP Rows play(PolicyBoard& board, Random& random) const {
    const Cell cell = pick_uniform(board.legal_points() & ~eyes(board), random);
    if (!cell.exists()) {
      board.pass();
      return Rows{};
    }
    const Trial<Rows> move = board.try_move(cell);
    board.play(move);
    return move.stone;
  }

 private:
  // Points walled in by the mover, with too few enemy diagonals to be false eyes.
  HAYAGO_WARP Rows eyes(const PolicyBoard& board) const {
    const Rows above = from_above(board.foe());
    const Rows below = from_below(board.foe());
    const Rows spoiled = (sideways(above) & sideways(below)) | (above << 1 & above >> 1) |
                         (below << 1 & below >> 1) | (sideways(above | below) & edge_);
    return ~(adjacent(board.on_board() & ~board.own()) | spoiled);
  }

  Rows edge_;
};

}  // namespace hayago
