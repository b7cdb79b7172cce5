// The heavy playouts' board: no suicide, simple ko, and exact knowledge of which chains are short of
// liberties.
#pragma once

#include "kernels/board/position.hpp"
#include "kernels/playout/rows.hpp"

namespace hayago {

// A chain with no more liberties than this is called weak.
inline constexpr int kWeakLiberties = 2;

// One that is short of liberties is complete. Of any other, this may be a part.
template <class Rows>
struct Chain {
  Rows stones;
  Rows liberties;
  int liberty_count;
};

// The chain of `stones` through the seeds, which must all belong to it. It is followed only until it shows
// more than kMost liberties.
template <int kMost = kWeakLiberties, class Rows>
HAYAGO_WARP Chain<Rows> follow(Rows seeds, Rows stones, Rows open) {
  for (;;) {
    const Rows seen = along_runs(seeds, stones);
    const Rows next_to_seen = adjacent(seen);
    const Rows liberties = next_to_seen & open;
    const int liberty_count = count(liberties);
    seeds = (seen | next_to_seen) & stones;
    const bool grew = any(seeds ^ seen);
    if (liberty_count > kMost || !grew) return {seeds, liberties, liberty_count};
  }
}

// A legal move, worked out but not yet made.
template <class Rows>
struct Trial {
  Cell cell;
  Rows stone;
  Rows around;
  Rows captured;
  bool captures;
  Chain<Rows> chain;
};

// "Own" is always the side to move.
template <class Rows>
class FastBoard {
 public:
  HAYAGO_WARP explicit FastBoard(const Start& start)
      : on_board_(Rows::board(start.position.size)),
        own_(Rows::load(start.position.to_move == Color::kBlack ? start.position.black
                                                                : start.position.white)),
        foe_(Rows::load(start.position.to_move == Color::kBlack ? start.position.white
                                                                : start.position.black)),
        atari_(Rows::load(start.atari)),
        weak_(Rows::load(start.weak)),
        last_(Cell::of(start.position.last_move)),
        to_move_(start.position.to_move),
        passes_(start.position.passes) {
    if (!start.position.ko.is_pass()) ko_ = Rows::single(Cell::of(start.position.ko));
    if (last_.exists()) {
      around_last_ = Rows::around(last_);
      last_chain_ = flood(Rows::single(last_) & foe_ & weak_, foe_);
      if (any(last_chain_)) last_liberties_ = any(last_chain_ & atari_) ? 1 : kWeakLiberties;
      pressed_ = flood(around_last_ & own_ & weak_, own_);
    }
  }

  HAYAGO_WARP Rows on_board() const { return on_board_; }
  HAYAGO_WARP Rows own() const { return own_; }
  HAYAGO_WARP Rows foe() const { return foe_; }
  HAYAGO_WARP Rows stones(Color color) const { return color == to_move_ ? own_ : foe_; }
  HAYAGO_WARP Rows empty() const { return on_board_ & ~(own_ | foe_); }
  HAYAGO_WARP Rows atari() const { return atari_; }
  HAYAGO_WARP Rows weak() const { return weak_; }
  HAYAGO_WARP Rows ko() const { return ko_; }
  HAYAGO_WARP Cell last() const { return last_; }
  HAYAGO_WARP Rows around_last() const { return around_last_; }
  // The chain of the last move, and the own chains next to that move, where they are weak.
  HAYAGO_WARP Rows last_chain() const { return last_chain_; }
  HAYAGO_WARP Rows pressed() const { return pressed_; }
  // Of the last move's chain if it is weak, and otherwise any greater number.
  HAYAGO_WARP int last_liberties() const { return last_liberties_; }
  HAYAGO_WARP Color to_move() const { return to_move_; }
  HAYAGO_WARP int passes() const { return passes_; }

  HAYAGO_WARP Rows legal_points() const {
    return empty() & ~ko_ & adjacent(empty() | (own_ & ~atari()) | (foe_ & atari()));
  }

  HAYAGO_WARP Trial<Rows> try_move(Cell cell) const {
    const Rows stone = Rows::single(cell);
    const Rows around = Rows::around(cell);
    Rows captured = around & foe_ & atari();
    const bool captures = any(captured);
    if (captures) captured = flood(captured, foe_);
    const Rows open = (empty() & ~stone) | captured;
    return {cell, stone, around, captured, captures, follow(stone | (around & own_), own_ | stone, open)};
  }

  HAYAGO_WARP void play(const Trial<Rows>& move) {
    own_ |= move.stone;
    ko_ = Rows{};
    if (move.captures) remove_captured(move);

    last_chain_ = Rows{};
    if (move.chain.liberty_count <= kWeakLiberties) {
      last_chain_ = move.chain.stones;
      weak_ |= last_chain_;
      atari_ = move.chain.liberty_count == 1 ? atari_ | last_chain_ : atari_ & ~last_chain_;
    } else if (const Rows joined = move.around & own_ & weak_; any(joined)) {
      unmark(flood(joined, own_ & weak_));
    }
    pressed_ = mark_weak_chains(move.around & foe_, foe_);

    last_ = move.cell;
    last_liberties_ = move.chain.liberty_count;
    around_last_ = move.around;
    passes_ = 0;
    end_turn();
  }

  HAYAGO_WARP void pass() {
    ko_ = around_last_ = last_chain_ = pressed_ = Rows{};
    last_ = Cell{};
    last_liberties_ = kWeakLiberties + 1;
    ++passes_;
    end_turn();
  }

  HAYAGO_WARP void play(Move move) {
    if (move.is_pass()) {
      pass();
    } else {
      play(try_move(Cell::of(move)));
    }
  }

  HAYAGO_WARP void forget_passes() { passes_ = 0; }

  // For a board whose start came without liberties.
  HAYAGO_WARP void mark_all_chains() {
    mark_weak_chains(own_, own_);
    mark_weak_chains(foe_, foe_);
  }

 private:
  HAYAGO_WARP void unmark(Rows stones) {
    weak_ &= ~stones;
    atari_ &= ~stones;
  }

  // Marks those chains through `suspects` that are weak, and returns them. It takes no mark away.
  HAYAGO_WARP Rows mark_weak_chains(Rows suspects, Rows stones) {
    const Rows open = empty();
    Rows found{};
    while (any(suspects)) {
      // One stone seldom settles the matter, so the count starts a step out.
      const Chain<Rows> chain = follow(grow(first_only(suspects), stones), stones, open);
      if (chain.liberty_count <= kWeakLiberties) {
        keep_branch();
        found |= chain.stones;
        if (chain.liberty_count == 1) atari_ |= chain.stones;
      }
      suspects &= ~chain.stones;
    }
    weak_ |= found;
    return found;
  }

  HAYAGO_WARP void remove_captured(const Trial<Rows>& move) {
    foe_ &= ~move.captured;
    unmark(move.captured);
    if (move.chain.liberty_count == 1 && count(move.captured | move.chain.stones) == 2) ko_ = move.captured;
    if (const Rows relieved = adjacent(move.captured) & weak_; any(relieved)) {
      unmark(flood(relieved, own_ & weak_));
      // They are out of atari, but may still have only two liberties. The new stone's chain is marked later.
      mark_weak_chains(relieved, own_);
    }
  }

  HAYAGO_WARP void end_turn() {
    const Rows mover = own_;
    own_ = foe_;
    foe_ = mover;
    to_move_ = opponent(to_move_);
  }

  Rows on_board_;
  Rows own_;
  Rows foe_;
  Rows atari_;
  Rows weak_;
  Rows ko_{};
  Rows around_last_{};
  Rows last_chain_{};
  Rows pressed_{};
  Cell last_;
  int last_liberties_ = kWeakLiberties + 1;
  Color to_move_;
  int passes_;
};

}  // namespace hayago
