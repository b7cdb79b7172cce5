// Light playouts: uniform over the legal moves that do not fill an own eye.
//
// A `Chains` starts as an empty board, and has:
//
//   place(point, mover), set_ko(point)   make a legal move, or set a position up
//   start_playout()                      lists the empty points in order, and forgets what was played
//   choices()                            their number, less one for a ko, which is always listed last
//   play_random<mover>(dice)             draws kCandidates of the choices and plays the first that it may;
//                                        false if there is none
//   choose_among_playable<mover>()       moves those to the front, and makes them this move's only choices
//   pass()                               lifts the ko
//   stones(content), played_first(content)
//
// `random.roll()` gives the dice: the stream's next kCandidates words. A draw below n is the high half of a
// word times n, and leaves the low half, which still has 22 good bits. So White draws from what Black left,
// and the stream costs half as much.
#pragma once

#include "kernels/playout/light/grid.hpp"
#include "kernels/playout/outcome.hpp"

namespace hayago::light {

// The blind draws that have failed in one move.
struct Misses {
  int move = -1;
  int count = 0;
};

template <Content kMover, class Chains, class Random, class Passed>
HAYAGO_WARP void play_move(Chains& chains, Random& random, typename Random::Dice& dice, int move,
                           Misses& misses, Passed passed) {
  while (!chains.template play_random<kMover>(dice)) {
    // Blind draws nearly always find a move. Once they have cost as much as a full look, it takes one.
    misses = {move, (misses.move == move ? misses.count : 0) + kCandidates};
    if (misses.count >= chains.choices()) {
      chains.template choose_among_playable<kMover>();
      if (chains.choices() == 0) {
        chains.pass();
        passed();
        return;
      }
    }
    dice = random.roll();
  }
}

// Whose turn it is at a leaf, and after how many passes.
struct Turn {
  Color mover;
  int passes;
};

// `move_at(i)` is the i-th move from the root.
template <class Chains, class MoveAt>
HAYAGO_WARP Turn reach_leaf(Chains& chains, const Position& root, int length, MoveAt&& move_at) {
  const Grid grid{root.size};
  using Rows = typename Chains::Rows;
  const Rows black = Rows::load(root.black);
  for (Rows left = black | Rows::load(root.white); any(left);) {
    const Rows stone = first_only(left);
    chains.place(grid.point(first_cell(left)), any(stone & black) ? kBlack : kWhite);
    left = left - stone;
  }
  chains.set_ko(grid.point(Cell::of(root.ko)));

  Turn turn{root.to_move, root.passes};
  for (int i = 0; i < length; ++i) {
    const Move move = move_at(i);
    if (move.is_pass()) {
      chains.pass();
    } else {
      chains.place(grid.point(Cell::of(move)), content_of(turn.mover));
    }
    turn = {opponent(turn.mover), move.is_pass() ? turn.passes + 1 : 0};
  }
  return turn;
}

// `watch(played)` is called after every move, with false for a pass.
template <class Chains, class Random, class Watch>
HAYAGO_WARP auto play_out(Chains& chains, BoardSize size, Turn turn, Random& random, Watch&& watch) {
  chains.start_playout();
  // Only a pass touches anything but the count of moves.
  int moves = 0;
  int limit = turn.passes < 2 ? max_playout_moves(size) : 0;
  int after_last_pass = turn.passes > 0 ? 0 : -1;
  Misses misses;
  const auto passed = [&] {
    if (after_last_pass == moves) limit = 0;
    after_last_pass = moves + 1;
  };
  const auto moved = [&] { watch(after_last_pass != ++moves); };

  if (moves < limit && turn.mover == Color::kWhite) {
    auto dice = random.roll();
    play_move<kWhite>(chains, random, dice, moves, misses, passed);
    moved();
  }
  while (moves < limit) {
    auto dice = random.roll();
    play_move<kBlack>(chains, random, dice, moves, misses, passed);
    moved();
    if (moves >= limit) break;
    play_move<kWhite>(chains, random, dice, moves, misses, passed);
    moved();
  }
  return count_board(size, chains.stones(kBlack), chains.stones(kWhite), chains.played_first(kBlack),
                     chains.played_first(kWhite), moves);
}

}  // namespace hayago::light
