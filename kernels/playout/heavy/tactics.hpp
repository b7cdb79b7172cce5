// Finds the points that answer the last move.
#pragma once

#include "kernels/playout/heavy/fast_board.hpp"
#include "kernels/playout/heavy/features.hpp"

namespace hayago {

// The centres of the opponent's eye spaces of three to six points, where the last move touches them. Every
// empty neighbour of a centre is a dead end or a side of a 2x2 square, and none touches an own stone.
template <class Rows, class Found>
HAYAGO_WARP void find_nakade(const FastBoard<Rows>& board, Found&& found) {
  const Rows empty = board.empty();
  const Rows enclosed = empty & ~adjacent(board.own());
  const Rows touched = enclosed & board.around_last();
  const Rows above = from_above(empty);
  const Rows below = from_below(empty);
  const Rows forks = two_or_more(above, below, empty << 1, empty >> 1);
  const Rows hubs = three_or_more(above, below, empty << 1, empty >> 1);
  // Only the few centres that have no open or branching neighbour need the look at squares.
  const Rows centres =
      enclosed & forks & ~adjacent(empty & (~enclosed | hubs)) & (touched | adjacent(touched));
  if (!any(centres)) return;
  const Rows points = centres & ~adjacent(empty & forks & ~in_squares(empty, above, below));
  if (any(points)) found(points, tactic_motive(Tactic::kNakade, 1));
}

// Calls `found(points, motive)` for each tactic that applies, the most urgent first. There is always a point,
// but not all need be legal. `may_touch_nakade()` saves work where it is false.
template <class Rows, class Found, class Hint>
HAYAGO_WARP void find_tactics(const FastBoard<Rows>& board, Found&& found, Hint may_touch_nakade) {
  const Rows empty = board.empty();

  // An own chain can look for liberties of its own, or take those of a neighbour that is no better off.
  const auto defend = [&](Rows chains, Rows prey, Tactic by_attack, Tactic by_extension) {
    if (!any(chains)) return;
    const int stones = count(chains);
    const Rows next_to = adjacent(chains);
    if (any(next_to & prey)) found(fill(next_to & prey, prey).rim & empty, tactic_motive(by_attack, stones));
    found(next_to & empty, tactic_motive(by_extension, stones));
  };

  const bool any_pressed = any(board.pressed());
  if (any_pressed) {
    defend(board.pressed() & board.atari(), board.foe() & board.atari(), Tactic::kRescueByCapture,
           Tactic::kRescueByExtension);
  }
  if (board.last_liberties() <= kWeakLiberties) {
    const Tactic tactic = board.last_liberties() == 1 ? Tactic::kCaptureLast : Tactic::kAtariLast;
    found(adjacent(board.last_chain()) & empty, tactic_motive(tactic, count(board.last_chain())));
  }
  if (may_touch_nakade()) find_nakade(board, found);
  if (any_pressed) {
    defend(board.pressed() & ~board.atari(), board.foe() & board.weak(), Tactic::kCounterattack,
           Tactic::kExtendFromTwo);
  }
}

}  // namespace hayago
