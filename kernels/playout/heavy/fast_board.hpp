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
    const Fill<Rows> step = fill_step(seeds, stones);
    const Rows liberties = step.rim & open;
    const int liberty_count = count(liberties);
    seeds = step.next_seeds;
    const bool grew = any(seeds ^ step.reached);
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
  Rows empty;  // After the move.
  bool captures;
  Chain<Rows> chain;
  // It touches no weak chain and is not part of one, so it has no risk and takes no mark away.
  bool is_quiet;
};

// "Own" is always the side to move.
template <class Rows>
class FastBoard {
 public:
  HAYAGO_WARP explicit FastBoard(const Start& start)
      : border_(as_computed(~Rows::board(start.position.size))),
        own_(Rows::load(start.position.to_move == Color::kBlack ? start.position.black
                                                                : start.position.white)),
        foe_(Rows::load(start.position.to_move == Color::kBlack ? start.position.white
                                                                : start.position.black)),
        empty_(~(border_ | own_ | foe_)),
        atari_(Rows::load(start.atari)),
        weak_(Rows::load(start.weak)),
        ko_(Cell::of(start.position.ko)),
        last_(Cell::of(start.position.last_move)),
        to_move_(start.position.to_move),
        passes_(start.position.passes) {
    if (last_.exists()) {
      around_last_ = Rows::around(last_);
      last_chain_ = flood(Rows::single(last_) & foe_ & weak_, foe_);
      if (any(last_chain_)) last_liberties_ = any(last_chain_ & atari_) ? 1 : kWeakLiberties;
      pressed_ = flood(around_last_ & own_ & weak_, own_);
    }
  }

  HAYAGO_WARP Rows on_board() const { return ~border_; }
  HAYAGO_WARP Rows border() const { return border_; }
  HAYAGO_WARP Rows own() const { return own_; }
  HAYAGO_WARP Rows foe() const { return foe_; }
  HAYAGO_WARP Rows stones(Color color) const { return color == to_move_ ? own_ : foe_; }
  HAYAGO_WARP Rows empty() const { return empty_; }
  HAYAGO_WARP Rows atari() const { return atari_; }
  HAYAGO_WARP Rows weak() const { return weak_; }
  HAYAGO_WARP Rows ko() const { return Rows::single(ko_) & ~border_; }
  HAYAGO_WARP Cell ko_cell() const { return ko_; }
  HAYAGO_WARP Cell last() const { return last_; }
  HAYAGO_WARP Rows around_last() const { return around_last_; }
  // The chain of the last move, if it is weak.
  HAYAGO_WARP Rows last_chain() const { return last_chain_; }
  // The weak own chains next to that move.
  HAYAGO_WARP Rows pressed() const { return pressed_; }
  // Of the last move's chain if it is weak, and otherwise any greater number.
  HAYAGO_WARP int last_liberties() const { return last_liberties_; }
  HAYAGO_WARP Color to_move() const { return to_move_; }
  HAYAGO_WARP int passes() const { return passes_; }

  HAYAGO_WARP Rows legal_points() const {
    return empty() & ~ko() & adjacent(empty() | (own_ & ~atari()) | (foe_ & atari()));
  }

  HAYAGO_WARP Trial<Rows> try_move(Cell cell) const {
    const Rows stone = Rows::single(cell);
    const Rows around = Rows::around(cell);
    const bool touches_weak = any(around & weak_);
    Rows open = empty_ - stone;
    Rows captured = around & foe_ & atari_;
    const bool captures = any(captured);
    if (captures) {
      captured = flood(captured, foe_);
      open = open + captured;
    }
    const Chain<Rows> chain = follow(stone | (around & own_), own_ + stone, open);
    return {cell, stone,    around, captured,
            open, captures, chain,  !touches_weak && chain.liberty_count > kWeakLiberties};
  }

  // Adds to `stale` the points whose patterns the move changes by captures and by changing a chain's marks,
  // and the liberties of its chain if that is weak: having grown, it may make a forbidden self-atari worth
  // playing. Points that are not empty may come with them.
  HAYAGO_WARP void play(const Trial<Rows>& move, Rows& stale) {
    own_ = own_ + move.stone;
    empty_ = move.empty;
    ko_.row = 0;
    if (!move.is_quiet) {
      if (move.captures) remove_captured(move, stale);
      mark_own_chain(move, stale);
    }
    pressed_ = mark_weak_chains(move.around & foe_, foe_, stale);

    last_ = move.cell;
    last_liberties_ = move.chain.liberty_count;
    around_last_ = move.around;
    passes_ = 0;
    end_turn();
  }

  HAYAGO_WARP void pass() {
    around_last_ = pressed_ = Rows{};
    ko_ = last_ = Cell{};
    last_liberties_ = kWeakLiberties + 1;
    ++passes_;
    end_turn();
  }

  HAYAGO_WARP void play(Move move) {
    if (move.is_pass()) {
      pass();
    } else {
      Rows stale{};
      play(try_move(Cell::of(move)), stale);
    }
  }

  HAYAGO_WARP void forget_passes() { passes_ = 0; }

  // For a board whose start came without liberties.
  HAYAGO_WARP void mark_all_chains() {
    Rows stale{};
    mark_weak_chains(own_, own_, stale);
    mark_weak_chains(foe_, foe_, stale);
  }

 private:
  HAYAGO_WARP void unmark(Rows stones) {
    weak_ &= ~stones;
    atari_ &= ~stones;
  }

  HAYAGO_WARP void unmark_chains(Rows own_seeds, Rows& stale) {
    const Fill<Rows> chains = fill(own_seeds, own_ & weak_);
    unmark(chains.reached);
    stale |= chains.rim;
  }

  HAYAGO_WARP void mark_own_chain(const Trial<Rows>& move, Rows& stale) {
    const Chain<Rows>& chain = move.chain;
    if (chain.liberty_count <= kWeakLiberties) {
      last_chain_ = chain.stones;
      weak_ |= chain.stones;
      atari_ = chain.liberty_count == 1 ? atari_ | chain.stones : atari_ & ~chain.stones;
      stale |= chain.liberties;
    } else if (const Rows joined = move.around & own_ & weak_; any(joined)) {
      unmark_chains(joined, stale);
    }
  }

  // Marks those chains through `suspects` that are weak, and returns them. It takes no mark away.
  HAYAGO_WARP Rows mark_weak_chains(Rows suspects, Rows stones, Rows& stale) {
    const Rows open = empty();
    Rows found{};
    while (any(suspects)) {
      // One stone seldom settles the matter, so the count starts a step out.
      const Chain<Rows> chain = follow(grow(first_only(suspects), stones), stones, open);
      if (chain.liberty_count <= kWeakLiberties) {
        keep_branch();
        found |= chain.stones;
        stale |= chain.liberties;
      }
      if (chain.liberty_count == 1) {
        keep_branch();
        atari_ |= chain.stones;
      }
      suspects &= ~chain.stones;
    }
    weak_ |= found;
    return found;
  }

  HAYAGO_WARP void remove_captured(const Trial<Rows>& move, Rows& stale) {
    foe_ &= ~move.captured;
    unmark(move.captured);
    if (move.chain.liberty_count == 1 && count(move.captured | move.chain.stones) == 2)
      ko_ = first_cell(move.captured);
    const Rows vertical = from_above(move.captured) | from_below(move.captured);
    stale |= move.captured | sideways(vertical);
    if (const Rows relieved = (vertical | sideways(move.captured)) & weak_; any(relieved)) {
      unmark_chains(relieved, stale);
      // They are out of atari, but may still have only two liberties. The new stone's chain is marked later.
      mark_weak_chains(relieved, own_, stale);
    }
  }

  HAYAGO_WARP void end_turn() {
    const Rows mover = own_;
    own_ = foe_;
    foe_ = mover;
    to_move_ = opponent(to_move_);
  }

  Rows border_;
  Rows own_;
  Rows foe_;
  Rows empty_;
  Rows atari_;
  Rows weak_;
  Rows around_last_{};
  Rows last_chain_{};
  Rows pressed_{};
  Cell ko_;
  Cell last_;
  int last_liberties_ = kWeakLiberties + 1;
  Color to_move_;
  int passes_;
};

}  // namespace hayago
