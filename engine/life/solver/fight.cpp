#include "engine/life/solver/fight.hpp"

namespace hayago::solve {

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

}  // namespace hayago::solve
