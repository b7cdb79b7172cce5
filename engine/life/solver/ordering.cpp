#include "engine/life/solver/ordering.hpp"

#include <algorithm>
#include <cmath>

namespace hayago::solve {
namespace {

constexpr std::size_t kShapeSlots = 1 << 16;
// How fast the model learns.
constexpr float kShapeRate = 0.2F;
constexpr float kReplyRate = 0.2F;

}  // namespace

Ordering::Ordering(const Frame& frame) : shapes_(kShapeSlots), replies_(2 * blocks_.size() * blocks_.size()) {
  for_each_cell(frame.zone, [&](Cell cell) {
    blocks_[cell] = frame.grid.grow(bit(cell)) | frame.grid.diagonal(bit(cell)).one;
  });
}

// The weights were fitted to the winning moves in this solver's own proofs of 600 problems.
Ordering::ByMove Ordering::first_impressions(const Fight& fight, const Verdict& verdict, Cell last) const {
  const Grid& grid = fight.frame().grid;
  const State& state = fight.state();
  const Side mover = state.mover;
  const Tally eyes = grid.beside(verdict.eye_space);
  const Tally eye_corners = grid.diagonal(verdict.eye_space);
  const Tally empty = grid.beside(fight.empty());
  const Bits by_safe = grid.grow(verdict.safe);
  Bits roomy = fight.anchored(mover);
  for (const Chain& chain : fight.chains(mover)) {
    if ((chain.liberties & ~(fight.last_liberties(mover) | fight.two_liberties(mover))) != 0)
      roomy |= chain.stones;
  }
  Bits touched = 0;
  Bits joints = 0;
  for (const Chain& chain : fight.chains(kDefender)) {
    joints |= touched & chain.liberties;
    touched |= chain.liberties;
  }
  const Bits by_loose = grid.grow(state.stones[kAttacker] & ~verdict.safe);
  const Bits captures = fight.last_liberties(other(mover));
  const Bits cramped = ~(empty.two | grid.grow(roomy) | captures);
  const Bits inside = verdict.eye_space | eyes.one;
  const Bits own_eyes = ~grid.beside(grid.all() & ~state.stones[mover]).one;

  ByMove scores{};
  const auto add = [&, moves = fight.legal_moves()](Bits cells, float for_attacker, float for_defender) {
    const float weight = mover == kAttacker ? for_attacker : for_defender;
    for_each_cell(cells & moves, [&](Cell move) { scores[move] += weight; });
  };
  add(~Bits{0}, -0.76F, -1.15F);  // Any move, against a pass.
  add(verdict.eye_space, -0.51F, -0.79F);
  add(eyes.one, 0.78F, 1.05F);
  add(eyes.two, 0.61F, 1.44F);
  add(eyes.three, 0.44F, 1.23F);
  add(eye_corners.one, 0.11F, 0.30F);
  add(eye_corners.two, 0.12F, 0.07F);
  add(eyes.one & by_safe, 0.64F, 0.65F);  // Between the wall and an eye.
  add(empty.one, 0.26F, 0.46F);
  add(empty.two, 0.36F, 0.30F);
  add(empty.three, 0.23F, 0.52F);
  add(captures, 1.90F, 1.60F);
  add(fight.last_liberties(mover), 1.05F, 1.48F);
  add(fight.two_liberties(other(mover)), 0.88F, 0.75F);
  add(fight.two_liberties(mover), 0.55F, 0.32F);
  add(cramped, -1.47F, -1.41F);
  add(cramped & ~empty.one, -1.41F, -1.17F);
  add(own_eyes, -1.18F, -1.69F);
  add(by_safe, 0.35F, -0.29F);
  add(by_loose, 0.57F, 0.57F);
  add(by_loose & by_safe, 1.09F, 0.42F);
  add(touched, 0.78F, 0.61F);
  add(joints, 0.84F, 0.47F);
  add(joints & inside, 0.27F, -0.36F);
  add(grid.grow(bit(last)), 0.17F, 0.60F);
  add(blocks_[last], 0.56F, 0.85F);
  add(fight.frame().edge, 0.11F, -0.11F);
  add(~verdict.reach, -2.09F, -2.00F);
  add(grid.grow(fight.frame().exits & verdict.reach), 0.54F, 0.67F);
  add(bit(state.ko), 1.01F, 1.01F);
  return scores;
}

std::size_t Ordering::shape(const State& state, Cell move) const {
  const Bits block = blocks_[move];
  return mix(mix(move << 1 | state.mover, state.stones[0] & block), state.stones[1] & block) % kShapeSlots;
}

std::size_t Ordering::reply(const State& state, Cell last, Cell move) {
  return (last * 2 + state.mover) * (kMaxCells + 1) + move;
}

Ordering::ByMove Ordering::odds(const Fight& fight, const Verdict& verdict, Cell last) const {
  const State& state = fight.state();
  const Bits moves = fight.legal_moves();
  ByMove scores = first_impressions(fight, verdict, last);
  float best = scores[kPass];
  for_each_cell(moves, [&](Cell move) {
    scores[move] += shapes_[shape(state, move)] + replies_[reply(state, last, move)];
    best = std::max(best, scores[move]);
  });
  for_each_cell(moves, [&](Cell move) { scores[move] = std::exp(scores[move] - best); });
  scores[kPass] = std::exp(scores[kPass] - best);
  return scores;
}

void Ordering::learn(const Fight& fight, const Verdict& verdict, Cell last, Cell winner) {
  const State& state = fight.state();
  const ByMove expected = odds(fight, verdict, last);
  float total = expected[kPass];
  for_each_cell(fight.legal_moves(), [&](Cell move) { total += expected[move]; });
  for_each_cell(fight.legal_moves(), [&](Cell move) {
    const float surprise = (move == winner ? 1.0F : 0.0F) - expected[move] / total;
    shapes_[shape(state, move)] += kShapeRate * surprise;
    replies_[reply(state, last, move)] += kReplyRate * surprise;
  });
}

}  // namespace hayago::solve
