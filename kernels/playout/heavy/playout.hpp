// Heavy playouts. A point's weight is its pattern's, times one plus the boosts of its motives; a risky move
// is then accepted only some of the time.
//
// The pattern weights live in a `WeightMap` (cuda/weight_map.cuh, cpu/weight_map.hpp), which has:
//   refresh(planes, stale)      looks up the stale points again, which are all empty
//   weigh(planes, stale, last,  does that, and likewise for the 3x3 points around the last move. Then it
//         find_points)          shortlists the window around that move and, while there is room, what
//                               `find_points(found, hint)` gives to `found(points, motive)`. `hint()` is
//                               true if a point next to the last move has kNakadeHint
//   forbid(cell)                sets the mover's weight to 0 until the point is next refreshed
//   odds()                      adds the mover's weights up, to a `total` of 0 if there is no move. Share i
//                               is the boost of place i on the shortlist, together with row i of the board
//   draw(odds, pick)            finds the share that holds a number below the total. What is left of the
//                               share beyond it picks the listed point, or else a point in the row
//   change_sides()              makes the other side the mover
#pragma once

#include "kernels/playout/heavy/pattern.hpp"
#include "kernels/playout/heavy/risk.hpp"
#include "kernels/playout/heavy/tables.hpp"
#include "kernels/playout/heavy/tactics.hpp"
#include "kernels/playout/outcome.hpp"

namespace hayago {

// Stands for the last move after a pass: so far beyond the last row that its window holds no point.
inline constexpr int kRowOfPass = kMaxBoardSize + 1 + kWindowRadius;
inline constexpr int kColumnOfPass = 1 + kWindowRadius;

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
        stale_(board.empty()),
        centre_(board.last().exists() ? board.last() : Cell{kRowOfPass, kColumnOfPass}) {}

  // Plays to the end, and returns the number of moves. `played(stone)` follows each, with nothing for a pass.
  template <class Random, class Watcher, class Played>
  HAYAGO_WARP int play_out(FastBoard<Rows>& board, int limit, Random& random, Watcher& watcher,
                           Played played) {
    if (board.passes() >= 2) return 0;
    // Only a pass touches anything but the count of moves.
    int final_pass_at = board.passes() > 0 ? limit : 0;
    int moves = limit;
    moves_left_ = limit;
    do {
      played(play(board, random, watcher, [&] {
        if (moves_left_ == final_pass_at) {
          moves = limit - moves_left_ + 1;
          moves_left_ = 1;
        }
        final_pass_at = moves_left_ - 1;
      }));
      weights_.change_sides();
      watcher.played(board.last().move());
    } while (--moves_left_ != 0);
    return moves;
  }

 private:
  template <class Random, class Watcher, class Passed>
  HAYAGO_WARP Rows play(FastBoard<Rows>& board, Random& random, Watcher& watcher, Passed passed) {
    weigh_moves(board);
    // A blunder stays forbidden until its pattern changes, but a change elsewhere may have made it a good
    // move. So the mover looks at them all again before passing.
    for (;;) {
      const std::uint32_t word = random.next();
      const auto odds = weights_.odds();
      const std::uint32_t pick = draw_below(word, odds.total);
      // Only a total of 0 equals its pick. Asked like this, the device reads the word while it adds up.
      if (pick == odds.total) {
        const Rows blunders = blunders_ & board.empty() & ~stale_;
        if (looked_again_at_ == moves_left_ || !any(blunders)) {
          board.pass();
          passed();
          centre_ = {kRowOfPass, kColumnOfPass};
          return Rows{};
        }
        weights_.refresh(pattern_planes(board), blunders);
        looked_again_at_ = moves_left_;
        blunders_ &= ~blunders;
        continue;
      }
      const Draw draw = weights_.draw(odds, pick);
      watcher.drew(draw);
      const Trial<Rows> move = board.try_move(draw.cell);
      if (move.is_quiet || !may_be_risky(board, move) || accepts(board, move, odds, random, watcher)) {
        board.play(move, stale_);
        centre_ = move.cell;
        return move.stone;
      }
    }
  }

  HAYAGO_WARP void weigh_moves(const FastBoard<Rows>& board) {
    weights_.weigh(pattern_planes(board), stale_ & board.empty(), centre_,
                   [&](auto found, auto hint) { find_tactics(board, found, hint); });
    stale_ = Rows{};
    if (board.ko_cell().exists()) {
      weights_.forbid(board.ko_cell());
      stale_ = Rows::single(board.ko_cell());
    }
  }

  template <class Random, class Watcher>
  HAYAGO_WARP bool accepts(const FastBoard<Rows>& board, const Trial<Rows>& move,
                           const typename WeightMap::Odds& odds, Random& random, Watcher& watcher) {
    const Risk risk = risk_of(board, move);
    if (risk == Risk::kNone) return true;
    // A second test for equality would make the device's compiler jump through a table.
    if (risk >= Risk::kBlunder) {
      weights_.forbid(move.cell);
      blunders_ |= move.stone;
      return false;
    }
    // The draw that follows a refusal often brings the same move again, which needs no second trial.
    const std::uint32_t acceptance = tables_.acceptance[static_cast<int>(risk)];
    while (draw_below(random.next(), kAlwaysAccept) >= acceptance) {
      const Draw again = weights_.draw(odds, draw_below(random.peek(), odds.total));
      if (!any(Rows::single(again.cell) & move.stone)) return false;
      random.skip();
      watcher.drew(again);
    }
    return true;
  }

  WeightMap& weights_;
  const PatternTables& tables_;
  // While a move is drawn, this is the ko alone.
  Rows stale_;
  Rows blunders_{};
  Cell centre_;
  int moves_left_ = 0;
  int looked_again_at_ = -1;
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
  const int moves = player.play_out(board, max_playout_moves(size), random, watcher, [&](Rows stone) {
    own_first = played - own_first;
    played |= stone;
  });
  // Counting the turns spares the loop from keeping track of the colour.
  const bool own_is_black = black_starts == (moves % 2 == 0);
  const Rows black_first = own_is_black ? own_first : played & ~own_first;
  return count_board(size, own_is_black ? board.own() : board.foe(), own_is_black ? board.foe() : board.own(),
                     black_first, played & ~black_first, moves);
}

}  // namespace hayago
