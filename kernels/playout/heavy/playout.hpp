// Heavy playouts. A point's weight is its pattern's, times one plus the boosts of its motives; a risky move
// is then accepted only some of the time.
//
// The pattern weights live in a `WeightMap` (cuda/weight_map.cuh, cpu/weight_map.hpp), which has:
//
//   refresh(planes, stale, mover, near)   looks up the stale points again; most lie around `near`
//   forbid(cell, mover)                   sets a weight to 0 until the point is next refreshed
//   start_shortlist(centre)               boosts the window around a cell, and nothing else
//   shortlist(points, motive)             boosts more points while there is room
//   draw(mover, random)                   picks by weight: the shortlist first, then the board in row order
#pragma once

#include "kernels/playout/heavy/pattern.hpp"
#include "kernels/playout/heavy/risk.hpp"
#include "kernels/playout/heavy/tables.hpp"
#include "kernels/playout/heavy/tactics.hpp"
#include "kernels/playout/outcome.hpp"

namespace hayago {

struct Draw {
  Cell cell;  // None if every weight is 0.
  int motive = kNoMotive;
};

// The base of whatever looks on during a playout, as training and recording do.
struct Unwatched {
  HAYAGO_INLINE void drew(const Draw& /*draw*/, Color /*mover*/) {}
  HAYAGO_INLINE void played(Move /*move*/) {}
};

template <class Rows, class WeightMap>
class HeavyPlayer {
 public:
  HAYAGO_WARP HeavyPlayer(const FastBoard<Rows>& board, WeightMap& weights, const PatternTables& tables)
      : weights_(weights),
        tables_(tables),
        seen_empty_(board.empty()),
        seen_atari_(board.atari()),
        seen_weak_(board.weak()),
        stale_(board.empty()) {}

  // Makes one move and returns its stone, or nothing for a pass.
  template <class Random, class Watcher>
  HAYAGO_WARP Rows play(FastBoard<Rows>& board, Random& random, Watcher& watcher) {
    weigh_moves(board);
    // A blunder stays forbidden until its pattern changes, but a change elsewhere may have made it a good
    // move. So the mover looks at them all again before passing.
    for (bool looked_again = false;;) {
      const Draw draw = weights_.draw(board.to_move(), random);
      if (!draw.cell.exists()) {
        const Rows blunders = blunders_ & board.empty() & ~board.ko();
        if (looked_again || !any(blunders)) {
          board.pass();
          return Rows{};
        }
        weights_.refresh(pattern_planes(board), blunders, board.to_move(), first_cell(blunders));
        looked_again = true;
        blunders_ &= ~blunders;
        continue;
      }
      watcher.drew(draw, board.to_move());
      const Trial<Rows> move = board.try_move(draw.cell);
      if (accepts(board, move, random)) {
        board.play(move);
        return move.stone;
      }
    }
  }

 private:
  HAYAGO_WARP void weigh_moves(const FastBoard<Rows>& board) {
    const Rows empty = board.empty();
    const Rows changed = empty ^ seen_empty_;
    const Rows beside = changed | sideways(changed);
    // A weak chain that grew may have made a forbidden self-atari worth playing now.
    const Rows restated = (board.atari() ^ seen_atari_) | (board.weak() ^ seen_weak_) | board.last_chain();
    const Rows affected =
        beside | sideways(restated) | from_above(beside | restated) | from_below(beside | restated);
    weights_.refresh(pattern_planes(board), stale_ | changed | (affected & empty), board.to_move(),
                     board.last());
    seen_empty_ = empty;
    seen_atari_ = board.atari();
    seen_weak_ = board.weak();

    stale_ = board.ko();
    if (any(board.ko())) weights_.forbid(first_cell(board.ko()), board.to_move());

    weights_.start_shortlist(board.last());
    find_tactics(board, [this](Rows points, int motive) { weights_.shortlist(points, motive); });
  }

  template <class Random>
  HAYAGO_WARP bool accepts(const FastBoard<Rows>& board, const Trial<Rows>& move, Random& random) {
    const Risk risk = risk_of(board, move);
    if (risk == Risk::kNone) return true;
    if (risk == Risk::kBlunder) {
      weights_.forbid(move.cell, board.to_move());
      blunders_ |= move.stone;
      return false;
    }
    return random.below(kAlwaysAccept) < tables_.acceptance[static_cast<int>(risk)];
  }

  WeightMap& weights_;
  const PatternTables& tables_;
  // The board as it was at the last refresh.
  Rows seen_empty_;
  Rows seen_atari_;
  Rows seen_weak_;
  Rows stale_;
  Rows blunders_{};
};

// `weights` must be blank.
template <class Rows, class WeightMap, class Random, class Watcher = Unwatched>
HAYAGO_WARP Outcome<Rows> play_heavy(FastBoard<Rows> board, int size, WeightMap& weights,
                                     const PatternTables& tables, Random& random, Watcher watcher = {}) {
  HeavyPlayer<Rows, WeightMap> player(board, weights, tables);
  Rows played{};
  Rows black_first{};
  int moves = 0;
  for (; board.passes() < 2 && moves < max_playout_moves(size); ++moves) {
    const Color mover = board.to_move();
    const Rows stone = player.play(board, random, watcher);
    watcher.played(board.last().move());
    if (mover == Color::kBlack) black_first |= stone & ~played;
    played |= stone;
  }
  return count_board(size, board.stones(Color::kBlack), board.stones(Color::kWhite), black_first,
                     played & ~black_first, moves);
}

}  // namespace hayago
