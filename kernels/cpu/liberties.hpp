// Whole liberty counts, where the playouts' board stops at three.
#pragma once

#include "kernels/playout/heavy/fast_board.hpp"
#include "kernels/playout/heavy/move_list.hpp"

namespace hayago::cpu {

template <class Rows>
void count_liberties(const Start& start, std::span<const Move> path, LibertyCounts& counts) {
  FastBoard<Rows> board(start);
  for (const Move move : path) board.play(move);
  const auto count_at = [&](Cell cell) -> auto& {
    return counts[cell.move().point().index(start.position.size)];
  };

  for (Rows left = board.own(); any(left);) {
    const Rows chain = flood(first_only(left), left);
    const int liberties = count(adjacent(chain) & board.empty());
    for_each_cell(chain, [&](Cell cell) { count_at(cell) = liberties; });
    left &= ~chain;
  }

  // Most points touch no stone, and have four liberties unless they are on the edge.
  const Rows legal = board.legal_points();
  const Rows in_the_open = legal & ~adjacent(~board.empty());
  for_each_cell(in_the_open, [&](Cell cell) { count_at(cell) = 4; });
  for_each_cell(legal & ~in_the_open, [&](Cell cell) {
    const Rows stone = Rows::single(cell);
    const Rows captured = flood(Rows::around(cell) & board.foe() & board.atari(), board.foe());
    const Rows chain = flood(stone, board.own() | stone);
    count_at(cell) = count(adjacent(chain) & ~stone & (board.empty() | captured));
  });
}

}  // namespace hayago::cpu
