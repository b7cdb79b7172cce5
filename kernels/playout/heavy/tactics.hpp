// Finds the points that answer the last move.
#pragma once

#include "kernels/playout/heavy/fast_board.hpp"
#include "kernels/playout/heavy/features.hpp"

namespace hayago {

// The centres of the opponent's eye spaces of three to six points, where the last move touches them. Every
// empty neighbour of a centre is a dead end or a side of a 2x2 square, and none touches an own stone.
template <class Rows>
HAYAGO_WARP Rows nakade_points(const FastBoard<Rows>& board) {
  const Rows empty = board.empty();
  const Rows enclosed = empty & ~adjacent(board.own());
  const Rows touched = enclosed & Rows::around(board.last());
  if (!any(touched)) return Rows{};

  const Rows above = from_above(empty);
  const Rows below = from_below(empty);
  const Rows forks = two_or_more(above, below, empty << 1, empty >> 1);
  const Rows hubs = three_or_more(above, below, empty << 1, empty >> 1);
  const Rows limbs = enclosed & ~hubs & (~forks | in_squares(empty, above, below));
  return enclosed & forks & ~adjacent(empty & ~limbs) & (touched | adjacent(touched));
}

// Calls `found(points, motive)` for each tactic that applies, the most urgent first. Not all of the points
// need be legal.
template <class Rows, class Found>
HAYAGO_WARP void find_tactics(const FastBoard<Rows>& board, Found&& found) {
  if (!board.last().exists()) return;
  const Rows empty = board.empty();

  // An own chain can look for liberties of its own, or take those of a neighbour that is no better off.
  const auto defend = [&](Rows chains, Rows prey, Tactic by_attack, Tactic by_extension) {
    const int stones = count(chains);
    if (stones == 0) return;
    const Rows next_to = adjacent(chains);
    if (any(next_to & prey))
      found(adjacent(flood(next_to & prey, prey)) & empty, tactic_motive(by_attack, stones));
    found(next_to & empty, tactic_motive(by_extension, stones));
  };

  const bool any_pressed = any(board.pressed());
  if (any_pressed) {
    defend(board.pressed() & board.atari(), board.foe() & board.atari(), Tactic::kRescueByCapture,
           Tactic::kRescueByExtension);
  }
  if (const int stones = count(board.last_chain()); stones > 0) {
    const Tactic tactic = any(board.last_chain() & board.atari()) ? Tactic::kCaptureLast : Tactic::kAtariLast;
    found(adjacent(board.last_chain()) & empty, tactic_motive(tactic, stones));
  }
  found(nakade_points(board), tactic_motive(Tactic::kNakade, 1));
  if (any_pressed) {
    defend(board.pressed() & ~board.atari(), board.foe() & board.weak(), Tactic::kCounterattack,
           Tactic::kExtendFromTwo);
  }
}

}  // namespace hayago
