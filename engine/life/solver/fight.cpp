#include "engine/life/solver/fight.hpp"

namespace hayago::solve {
namespace {

// An eye may be made under the defender's own stones, if their chain is this small and short of liberties.
constexpr int kLargestSacrifice = 6;
constexpr int kSacrificeLiberties = 2;

constexpr int kLargestNakade = 6;
constexpr int kEscapeLiberties = 3;  // With fewer there may be a ladder.

// The stones that have got out, with the liberties that show it. None if there are none.
Bits escaped(const Fight& fight) {
  const Bits group = fight.state().group;
  if ((fight.anchored(kDefender) & group) != 0) return fight.anchored(kDefender);
  for (const Chain& chain : fight.chains(kDefender)) {
    if ((chain.stones & group) != 0 && (chain.stones & fight.frame().exits) != 0 &&
        count(chain.liberties) >= kEscapeLiberties) {
      return chain.stones | chain.liberties;
    }
  }
  return 0;
}

// Benson's test: the chains that live even if the defender always passes, with their eyes.
Bits pass_alive(const Fight& fight) {
  const Grid& grid = fight.frame().grid;
  const Bits stones = fight.state().stones[kDefender];
  const Bits ground = grid.all() & ~stones;
  // No eye holds an empty point away from the defender's stones, or a stone that cannot be captured.
  Bits eyes = ground & ~grid.flood(fight.anchored(kAttacker) | (fight.empty() & ~grid.grow(stones)), ground);
  for (Bits alive = stones; several(eyes);) {
    Bits kept = fight.anchored(kDefender);
    Bits vital = 0;
    for (const Chain& chain : fight.chains(kDefender)) {
      if ((chain.stones & alive) == 0 || !several(chain.liberties & eyes)) continue;
      const Bits own = eyes & ~grid.flood(eyes & fight.empty() & ~chain.liberties, eyes);
      if (grid.flood(lowest(own), own) == own) continue;
      kept |= chain.stones;
      vital |= own;
    }
    if ((kept & fight.state().group) == 0) break;
    if (kept == alive) return alive | vital;
    alive = kept;
    eyes &= ~grid.flood(grid.grow(stones & ~alive) & eyes, eyes);
  }
  return 0;
}

// Adds the chains that have two ways to join the safe stones. Returns the points that this relies on.
Bits add_linked_chains(const Fight& fight, Bits& safe) {
  Bits links = 0;
  for (Bits before = 0; safe != before;) {
    before = safe;
    const Bits border = fight.frame().grid.grow(safe);
    for (const Chain& chain : fight.chains(kAttacker)) {
      const Bits ways = chain.liberties & border & ~links;
      if ((chain.stones & safe) != 0 || !several(ways)) continue;
      safe |= chain.stones;
      links |= lowest(ways) | lowest(ways & (ways - 1));
    }
  }
  return links;
}

bool has_two_apart(const Grid& grid, Bits cells) {
  const Bits first = lowest(cells);
  // Two neighbours of one cell are never neighbours of each other.
  return (cells & ~grid.grow(first)) != 0 || several(cells & ~first);
}

// Whether the attacker holds the vital point of a dead shape: one that is beside all the rest, or all but the
// empty corner of a square, as in the bulky five.
bool is_nakade(const Fight& fight, Bits space) {
  const Grid& grid = fight.frame().grid;
  if (count(space) > kLargestNakade) return false;
  bool found = false;
  for_each_cell(space & fight.state().stones[kAttacker], [&](Cell centre) {
    const Bits star = grid.grow(bit(centre)) & space;
    const Bits rest = space & ~star;
    found |= !several(rest) && (rest & ~(fight.empty() & grid.beside(star).two)) == 0;
  });
  return found;
}

}  // namespace

Fight::Fight(const Frame& frame, const State& state)
    : frame_(frame), state_(state), empty_(frame.zone & ~(state.stones[0] | state.stones[1])) {
  for (const Side side : {kAttacker, kDefender}) {
    const Bits stones = state.stones[side];
    anchored_[side] = frame.grid.flood(stones & ~frame.zone, stones);
    lasting_[side] = stones;
    for (Bits rest = stones & ~anchored_[side]; rest != 0;) {
      const Bits chain = frame.grid.flood(lowest(rest), rest);
      const Bits liberties = frame.grid.grow(chain) & empty_;
      chains_[side][counts_[side]++] = {chain, liberties};
      rest &= ~chain;
      if (!several(liberties)) {
        last_liberties_[side] |= liberties;
        lasting_[side] &= ~chain;
      } else if (!several(liberties & (liberties - 1))) {
        two_liberties_[side] |= liberties;
      }
    }
  }
}

Bits Fight::legal_moves() const {
  const Bits breathing = frame_.grid.beside(empty_ | lasting_[state_.mover]).one;
  const Bits moves = empty_ & (breathing | last_liberties_[other(state_.mover)]);
  return state_.has_threat() ? moves : moves & ~bit(state_.ko);
}

// The side that wins if nothing happens may always pass. The other may only wait for a ko, or, as the
// attacker, for the defender's threats to run out.
bool Fight::may_pass() const {
  if (state_.mover == (state_.terms.needs_eyes ? kAttacker : kDefender) || state_.ko != kPass) return true;
  return state_.mover == kAttacker && state_.terms.threats > 0;
}

State Fight::after(Cell move) const {
  const Side mover = state_.mover;
  const Side enemy = other(mover);
  State next = state_;
  next.mover = enemy;
  next.ko = kPass;
  next.attacker_passed = false;
  if (move == kPass) {
    next.attacker_passed = mover == kAttacker && state_.ko == kPass;
    // An attacker who can wait for ever removes every threat first. This is why bent four is dead.
    if (state_.attacker_passed && next.terms.threats > 0) next.terms.threats = 0;
    return next;
  }
  if (move == state_.ko) next.terms.threats += mover == kDefender ? -1 : 1;
  const Bits stone = bit(move);
  next.stones[mover] |= stone;
  if ((stone & last_liberties_[enemy]) == 0) return next;

  Bits captured = 0;
  for (const Chain& chain : chains(enemy)) {
    if (chain.liberties == stone) captured |= chain.stones;
  }
  next.stones[enemy] &= ~captured;
  next.group &= ~captured;
  const bool is_enclosed = (frame_.grid.grow(stone) & ~state_.stones[enemy]) == stone;
  if (is_enclosed && !several(captured)) next.ko = first_cell(captured);
  return next;
}

Bits Fight::secure(Bits zone, Side side, int liberties) const {
  if ((zone & anchored_[side]) != 0) zone |= anchored_[side];
  for (const Chain& chain : chains(side)) {
    if ((chain.stones & zone) == 0) continue;
    zone |= chain.stones;
    if ((chain.liberties & zone) == 0) zone |= lowest(chain.liberties);
    if (liberties > 1 && !several(chain.liberties & zone)) zone |= lowest(chain.liberties & ~zone);
  }
  return zone;
}

Verdict judge(const Fight& fight) {
  const Frame& frame = fight.frame();
  const Grid& grid = frame.grid;
  const State& state = fight.state();
  if (state.group == 0) return {.winner = kAttacker};
  if ((frame.walls & ~state.stones[kAttacker]) != 0) return {.winner = kDefender, .zone = frame.zone};
  if (const Bits zone = escaped(fight)) return {.winner = kDefender, .zone = zone};

  Bits safe = fight.anchored(kAttacker);
  const Bits links = add_linked_chains(fight, safe);
  const Bits reach = grid.flood(state.group, grid.all() & ~safe);
  const Tally corners = grid.diagonal(safe);
  const Bits sites = reach & frame.zone & ~(grid.grow(safe) | corners.two | (corners.one & frame.edge));
  Bits eye_space = sites & ~state.stones[kDefender];
  Bits sacrifices = 0;
  for (const Chain& chain : fight.chains(kDefender)) {
    if ((chain.stones & sites) != 0 && (state.group & ~chain.stones) != 0 &&
        count(chain.liberties) <= kSacrificeLiberties && count(chain.stones) <= kLargestSacrifice) {
      sacrifices |= chain.stones & sites;
    }
  }
  const bool is_shut_in = (reach & (frame.exits | fight.anchored(kDefender))) == 0;
  if (is_shut_in && !has_two_apart(grid, eye_space | sacrifices)) {
    return {.winner = kAttacker, .zone = safe | links | (sites & state.stones[kDefender])};
  }
  if (is_shut_in && sacrifices == 0 && is_nakade(fight, eye_space)) {
    return {.winner = kAttacker, .zone = safe | links | sites};
  }
  if (const Bits zone = pass_alive(fight)) return {.winner = kDefender, .zone = zone};
  return {.safe = safe, .reach = reach, .eye_space = eye_space};
}

}  // namespace hayago::solve
