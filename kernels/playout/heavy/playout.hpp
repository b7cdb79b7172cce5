// Heavy playouts. A point's weight is its pattern's, times one plus the boosts of its motives; a risky move
// is then accepted only some of the time.
//
// The pattern weights live in a `WeightMap` (cuda/weight_map.cuh, cpu/weight_map.hpp), which has:
//   refresh(planes, stale, near,     looks up the stale points again; most lie around `near`. It calls
//           meanwhile)               `meanwhile()` once, which must leave the weights alone
//   forbid(cell)                     sets the mover's weight to 0 until the point is next refreshed
//   shortlist(centre, find_points)   boosts the window around a cell and, while there is room, the points
//                                    that `find_points(found)` passes to `found(points, motive)`
//   odds()                           adds the mover's weights up, to a `total` of 0 if there is no move
//   draw(odds, random)               picks by weight: the shortlist first, then the board in row order
//   change_sides()                   makes the other side the mover
#pragma once

#include "kernels/playout/heavy/pattern.hpp"
#include "kernels/playout/heavy/risk.hpp"
#include "kernels/playout/heavy/tables.hpp"
#include "kernels/playout/heavy/tactics.hpp"
#include "kernels/playout/outcome.hpp"

namespace hayago {

struct Draw {
  Cell cell;
  int motive = kNoMotive;
};

// The base of whatever looks on during a playout, as training and recording do.
struct Unwatched {
  HAYAGO_INLINE void drew(const Draw& /*draw*/) {}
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
      const auto odds = weights_.odds();
      if (odds.total == 0) {
        const Rows blunders = blunders_ & board.empty() & ~board.ko();
        if (looked_again || !any(blunders)) {
          board.pass();
          return Rows{};
        }
        weights_.refresh(pattern_planes(board), blunders, first_cell(blunders), [] {});
        looked_again = true;
        blunders_ &= ~blunders;
        continue;
      }
      const Draw draw = weights_.draw(odds, random);
      watcher.drew(draw);
      const Trial<Rows> move = board.try_move(draw.cell);
      if (!may_be_risky(board, move) || accepts(board, move, random)) {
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
    weights_.refresh(pattern_planes(board), stale_ | changed | (affected & empty), board.last(), [&] {
      weights_.shortlist(board.last(), [&](auto found) { find_tactics(board, found); });
    });
    seen_empty_ = empty;
    seen_atari_ = board.atari();
    seen_weak_ = board.weak();

    stale_ = board.ko();
    if (any(board.ko())) weights_.forbid(first_cell(board.ko()));
  }

  template <class Random>
  HAYAGO_WARP bool accepts(const FastBoard<Rows>& board, const Trial<Rows>& move, Random& random) {
    const Risk risk = risk_of(board, move);
    if (risk == Risk::kNone) return true;
    if (risk == Risk::kBlunder) {
      weights_.forbid(move.cell);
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
HAYAGO_WARP Outcome<Rows> play_heavy(FastBoard<Rows> board, BoardSize size, WeightMap& weights,
                                     const PatternTables& tables, Random& random, Watcher watcher = {}) {
  HeavyPlayer<Rows, WeightMap> player(board, weights, tables);
  const bool black_starts = board.to_move() == Color::kBlack;
  Rows played{};
  // The points on which the side to move played first.
  Rows own_first{};
  int moves_left = max_playout_moves(size);
  for (; board.passes() < 2 && moves_left != 0; --moves_left) {
    own_first = played & ~own_first;
    played |= player.play(board, random, watcher);
    weights.change_sides();
    watcher.played(board.last().move());
  }
  // Counting the turns spares the loop from keeping track of the colour.
  const int moves = max_playout_moves(size) - moves_left;
  const bool own_is_black = black_starts == (moves % 2 == 0);
  const Rows black_first = own_is_black ? own_first : played & ~own_first;
  return count_board(size, own_is_black ? board.own() : board.foe(), own_is_black ? board.foe() : board.own(),
                     black_first, played & ~black_first, moves);
}

}  // namespace hayago
