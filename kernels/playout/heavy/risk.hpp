// Tells what is wrong with a move: ladders, self-atari and spoiled sekis.
#pragma once

#include "kernels/playout/heavy/fast_board.hpp"
#include "kernels/playout/heavy/features.hpp"

namespace hayago {

// To two liberties, so that a ladder may follow.
template <class Rows>
HAYAGO_WARP bool runs_from_atari(const FastBoard<Rows>& board, const Trial<Rows>& move) {
  const bool joins_atari = any(move.around & board.own() & board.atari());
  return joins_atari && move.chain.liberty_count == 2;
}

// Guesses whether the mover's chain of two liberties dies in a ladder, from the one line in which the chaser
// always blocks the roomier side. That is enough for a playout. The tree has cpu/ladder.hpp.
template <class Rows>
HAYAGO_WARP bool caught_in_ladder(const FastBoard<Rows>& board, const Trial<Rows>& move) {
  constexpr int kEscape = 3;
  const Rows chasers = board.foe();
  const Rows frail_chasers = chasers & board.weak();
  // The move itself puts its two-liberty neighbours in atari.
  if (any((adjacent(move.chain.stones) & chasers & board.atari()) | (move.around & frail_chasers)))
    return false;

  const Rows friends = board.own() & ~move.chain.stones & ~board.atari();
  Rows open = board.empty() & ~move.stone;
  Rows liberties = move.chain.liberties;
  for (;;) {
    open &= ~liberties;
    const Rows first = first_only(liberties);
    const Rows by_first = adjacent(first);
    const Rows by_second = adjacent(liberties ^ first);
    const int first_room = any(by_first & friends) ? kEscape : count(by_first & open);
    const int second_room = any(by_second & friends) ? kEscape : count(by_second & open);
    const bool runs_first = first_room < second_room;
    const int room = runs_first ? first_room : second_room;
    if (room != 2) return room < 2;

    const Rows by_run = runs_first ? by_first : by_second;
    const Rows by_block = runs_first ? by_second : by_first;
    const bool block_in_atari = !any(by_block & chasers) && count(by_block & open) < 2;
    if (block_in_atari || any(by_run & frail_chasers)) return false;
    liberties = by_run & open;
  }
}

// Whether an eye space in the shape of this chain yields one eye only.
template <class Rows>
HAYAGO_WARP bool is_dead_shape(Rows chain, int stones) {
  if (stones <= 3 || stones > 6) return stones <= 3;
  const Rows above = from_above(chain);
  const Rows below = from_below(chain);
  const bool square = any(in_squares(chain, above, below));
  if (stones == 4) return square || any(chain & three_or_more(above, below, chain << 1, chain >> 1));
  const bool cross = any(chain & above & below & chain << 1 & chain >> 1);
  return stones == 5 ? square || cross : square && cross;
}

// Whether the captors' chains around these stones have a true one-point eye elsewhere, so that a capture
// would give them their second.
template <class Rows>
HAYAGO_WARP bool captors_have_an_eye(const FastBoard<Rows>& board, Rows stones, Rows captors, Rows victims) {
  const Rows above = from_above(victims);
  const Rows below = from_below(victims);
  const Rows spoiled = two_or_more(above << 1, above >> 1, below << 1, below >> 1) |
                       (sideways(above | below) & adjacent(~board.on_board()));
  const Rows eyes = board.empty() & ~adjacent(board.on_board() & ~captors) & ~spoiled;
  return any(eyes & adjacent(flood(adjacent(stones) & captors, captors)));
}

template <class Rows>
HAYAGO_WARP Risk self_atari_risk(const FastBoard<Rows>& board, const Trial<Rows>& move) {
  const int stones = count(move.chain.stones);
  if (stones == 1) return Risk::kNone;  // The pattern shows all there is to see.
  if (move.captures) return Risk::kSnapback;

  // A sacrifice makes sense inside the opponent's eye space, not beside one's own eye or a way out.
  const Rows by_liberty = adjacent(move.chain.liberties) & ~move.chain.stones;
  if (!any(by_liberty & board.foe())) return Risk::kBlunder;
  if (stones == 2) return Risk::kTwoStones;
  if (any(by_liberty & board.on_board() & ~board.foe())) return Risk::kBlunder;
  const bool kills = is_dead_shape(move.chain.stones, stones) &&
                     !captors_have_an_eye(board, move.chain.stones, board.foe(), board.own());
  return kills ? Risk::kNakadeShape : Risk::kBlunder;
}

// Whether the move sets out to capture a dead shape that fills the mover's only eye space. Left alone, such
// stones may be in seki; captured, they leave one eye.
template <class Rows>
HAYAGO_WARP bool spoils_seki(const FastBoard<Rows>& board, const Trial<Rows>& move) {
  const Rows outside = move.around & board.on_board() & ~board.own();
  if (any(outside & ~board.weak()) || !any(outside)) return false;
  const Rows inside = flood(first_only(outside), board.foe());
  const int stones = count(inside);
  if (stones < 3) return false;
  const Rows space = inside | (adjacent(inside) & board.empty());
  return !any(adjacent(space) & board.on_board() & ~space & ~board.own()) && is_dead_shape(inside, stones) &&
         !captors_have_an_eye(board, space, board.own(), board.foe());
}

// A quick look that clears most moves: if it is false, risk_of finds nothing.
template <class Rows>
HAYAGO_WARP bool may_be_risky(const FastBoard<Rows>& board, const Trial<Rows>& move) {
  const bool has_way_out = any(move.around & board.on_board() & ~board.own() & ~board.weak());
  const bool runs = runs_from_atari(board, move);
  const bool may_be_caught = runs || !has_way_out;
  const bool fights_on = may_be_caught && !move.captures;
  return fights_on || move.chain.liberty_count == 1;
}

template <class Rows>
HAYAGO_WARP Risk risk_of(const FastBoard<Rows>& board, const Trial<Rows>& move) {
  if (move.chain.liberty_count == 1) return self_atari_risk(board, move);
  if (move.captures) return Risk::kNone;
  if (spoils_seki(board, move)) return Risk::kBlunder;
  return runs_from_atari(board, move) && caught_in_ladder(board, move) ? Risk::kLadder : Risk::kNone;
}

}  // namespace hayago
