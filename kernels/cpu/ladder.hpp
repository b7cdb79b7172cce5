// Reads ladders move by move. The playouts' own reader follows one line on a still board, and errs both ways
// where the ladder meets other stones.
#pragma once

#include "kernels/playout/heavy/fast_board.hpp"

namespace hayago::cpu {

// One question each. A ko, or a fight that outlasts the reading, counts as an escape.
//
// A position of the middle game asks some twenty, and most end within a turn. So unlike a FastBoard, this
// keeps no account of liberties, and counts only those that decide the next move.
template <class Rows>
class Ladder {
 public:
  explicit Ladder(const FastBoard<Rows>& board) : board_(board) {}

  // The stones that this move puts in atari, if they can neither capture their way out nor run.
  int traps(Rows stone, Rows pressed) {
    Rows chain = flood(pressed, board_.foe());
    touched_ |= chain;
    // Of several chains, the network was trained on the first.
    if (count(pressed) > 1) chain = flood(first_only(chain), chain);
    Stones stones{.runners = board_.foe(), .chasers = board_.own(), .safe = board_.own() & ~board_.atari()};
    stones.ko = play(stone, stones.chasers, stones.runners);
    return escapes(stones, chain) ? 0 : count(chain);
  }

  // Whether the mover's chain is caught after this run, which has two liberties and captures nothing.
  bool dies_after(const Trial<Rows>& run) {
    touched_ |= run.chain.stones;
    return is_caught({.runners = board_.own() | run.stone,
                      .chasers = board_.foe(),
                      .safe = board_.foe() & ~board_.atari() & ~run.around},
                     run.chain.stones);
  }

  // The answer depends on no others.
  Rows points_seen() const { return touched_ | adjacent(touched_); }

 private:
  // Enough to cross the largest board twice.
  static constexpr int kMostTurns = 4 * kMaxBoardSize;

  struct Stones {
    Rows runners;
    Rows chasers;
    Rows safe;  // Chasers that need no look: one that the runner can capture touches it with another stone.
    Rows ko;
  };

  Rows empty(Rows own, Rows foe) const { return board_.on_board() & ~(own | foe); }
  Rows empty(const Stones& stones) const { return empty(stones.runners, stones.chasers); }

  // Those chains of `stones` through the suspects that have at most so many liberties.
  template <int kMost>
  Rows short_chains(Rows suspects, Rows stones, Rows open) {
    static_assert(kMost <= 1);
    const Rows roomy =
        kMost == 0 ? adjacent(open) : two_or_more(from_above(open), from_below(open), open << 1, open >> 1);
    touched_ |= suspects | (adjacent(suspects) & stones);
    suspects &= ~grow(roomy & stones, stones);
    Rows found;
    while (any(suspects)) {
      const Chain<Rows> chain = follow<kMost>(grow(first_only(suspects), stones), stones, open);
      if (chain.liberty_count <= kMost) found |= chain.stones;
      touched_ |= chain.stones;
      suspects &= ~chain.stones;
    }
    return found;
  }

  // Returns the ko that the move makes, if any. A suicide stays on the board.
  Rows play(Rows stone, Rows& own, Rows& foe) {
    own |= stone;
    touched_ |= stone;
    const Rows captured = short_chains<0>(adjacent(stone) & foe, foe, empty(own, foe));
    if (!any(captured)) return {};
    const bool is_ko = count(captured) == 1 && !any(adjacent(stone) & board_.on_board() & ~foe);
    foe &= ~captured;
    return is_ko ? captured : Rows{};
  }

  // With the runner to move, and its chain in atari.
  HAYAGO_FLATTEN bool escapes(const Stones& stones, Rows chain) {
    const Rows open = empty(stones);
    const Rows extension = adjacent(chain) & open;
    Stones extended{stones.runners, stones.chasers, stones.safe & ~adjacent(extension)};
    play(extension, extended.runners, extended.chasers);
    const Chain<Rows> run =
        follow(grow(chain | extension, extended.runners), extended.runners, empty(extended));
    touched_ |= run.stones;
    if (run.liberty_count > kWeakLiberties) return true;

    const Rows prey = short_chains<1>(adjacent(chain) & stones.chasers & ~stones.safe, stones.chasers, open);
    const Rows captures = adjacent(prey) & open & ~extension;
    if (any(captures & stones.ko)) return true;
    for (Rows left = captures; any(left); left &= ~first_only(left)) {
      Stones next{stones.runners, stones.chasers};
      next.ko = play(first_only(left), next.runners, next.chasers);
      if (!is_caught(next, chain)) return true;
    }
    return run.liberty_count == kWeakLiberties && !is_caught(extended, run.stones);
  }

  // With the chaser to move.
  HAYAGO_FLATTEN bool is_caught(const Stones& stones, Rows chain) {
    const Rows open = empty(stones);
    const Rows liberties = adjacent(chain) & open;
    const int liberty_count = count(liberties);
    if (liberty_count > kWeakLiberties || --turns_left_ < 0) return false;
    const Rows blocks = liberties & ~stones.ko;
    if (liberty_count == 1) return any(blocks);
    touched_ |= liberties;
    for (Rows left = blocks; any(left); left &= ~first_only(left)) {
      const Rows block = first_only(left);
      const bool leaves_room = count(adjacent(liberties ^ block) & open & ~block) > kWeakLiberties;
      if (leaves_room) continue;
      Stones next = stones;
      next.ko = play(block, next.chasers, next.runners);
      const bool is_suicide = any(short_chains<0>(block, next.chasers, empty(next)));
      if (!is_suicide && !escapes(next, chain)) return true;
    }
    return false;
  }

  const FastBoard<Rows>& board_;
  Rows touched_;  // The points whose neighbours were looked at.
  int turns_left_ = kMostTurns;
};

}  // namespace hayago::cpu
