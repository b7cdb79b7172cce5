#include "engine/life/solver/prover.hpp"

#include <algorithm>
#include <cmath>

namespace hayago::solve {
namespace {

constexpr std::size_t kShapeSlots = 1 << 16;
// How fast the model learns.
constexpr float kShapeRate = 0.2F;
constexpr float kReplyRate = 0.2F;

constexpr std::size_t kMaxDepth = 160;
constexpr float kLargestNumber = 1e30F;  // Sums around a cycle grow without end.
constexpr float kPatience = 2.5F;        // A move is kept until it seems this much harder than the next best.
constexpr float kLeastOdds = 0.003F;
constexpr float kVitalOdds = 0.3F;    // The least for a point on which the opponent refuted another move.
constexpr float kFreshCost = 3;       // To win by a move that has not been tried, against 1 to refute it.
constexpr float kLesserShare = 0.8F;  // Refutations overlap, so all but the hardest count for less.
constexpr float kHintOdds = 10;
constexpr std::uint64_t kLearnWork = 4;  // Easier wins say little about which move was needed.

// Whether the winner's proof after this move does not touch it, and so holds against a pass as well.
bool is_idle(const Fight& fight, Cell move, Bits zone) {
  const Bits stone = bit(move);
  if ((stone & zone) != 0) return false;
  const Side winner = other(fight.state().mover);
  if ((stone & fight.last_liberties(winner)) == 0) return true;
  return (fight.state().stones[winner] & ~fight.after(move).stones[winner] & zone) == 0;
}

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

struct Prover::Survey {
  Option* best = nullptr;  // None if every move is refuted.
  float to_win = kNever;
  float second_to_win = kNever;
  float to_lose = 0;
  const Option* toughest = nullptr;  // The open move that has had the most work.
};

Prover::Prover(const Frame& frame, std::uint64_t nodes)
    : frame_(frame), table_(nodes), ordering_(frame), options_(kMaxDepth + 1) {}

Finding Prover::prove(const State& state, std::uint64_t nodes) {
  node_limit_ = nodes_ + nodes;
  return search(state, kPass, kNever, kNever);
}

std::span<Prover::Option> Prover::list_options(const Fight& fight, const Verdict& verdict, Cell last) {
  const Ordering::ByMove odds = ordering_.odds(fight, verdict, last);
  std::vector<Option>& options = options_[path_.size()];
  options.clear();
  const auto add = [&](Cell move) {
    const State next = fight.after(move);
    const float chance = std::max(odds[move], kLeastOdds);
    options.push_back({.reply = {.to_win = 1, .to_lose = kFreshCost},
                       .hash = next.hash(),
                       .odds = chance,
                       .share = std::sqrt(chance),
                       .move = move,
                       .terms = next.terms});
    table_.prefetch(options.back().hash);
  };
  for_each_cell(fight.legal_moves(), add);
  if (fight.may_pass()) add(kPass);
  for (Option& option : options) {
    if (const Finding* known = table_.find(option.hash, option.terms)) option.reply = *known;
  }
  return options;
}

// Adds up the moves that are still open.
Prover::Survey Prover::survey(const Fight& fight, std::span<Option> options) {
  Bits relevant = ~Bits{0};
  Bits vital = 0;
  bool pass_fails = false;
  for (Option& option : options) {
    if (option.reply.is_lost()) return {.best = &option, .to_win = 0};
    if (!option.reply.is_won()) continue;
    vital |= bit(option.reply.move);
    if (!is_idle(fight, option.move, option.reply.zone)) continue;
    relevant &= option.reply.zone;
    pass_fails |= !option.reply.on_terms;
  }
  Survey found;
  float hardest = 0;
  for (Option& option : options) {
    const Bits stone = bit(option.move);
    if (option.reply.is_won() || (option.move == kPass ? pass_fails : (stone & relevant) == 0)) continue;
    if ((stone & vital) != 0) option.odds = std::max(option.odds, kVitalOdds);
    const float to_win = option.reply.to_lose / option.odds;
    found.to_lose += option.reply.to_win * option.share;
    hardest = std::max(hardest, option.reply.to_win * option.share);
    found.second_to_win = std::min(found.second_to_win, std::max(to_win, found.to_win));
    if (to_win < found.to_win) {
      found.to_win = to_win;
      found.best = &option;
    }
    if (found.toughest == nullptr ||
        option.reply.work + option.odds > found.toughest->reply.work + found.toughest->odds) {
      found.toughest = &option;
    }
  }
  found.to_lose = hardest + kLesserShare * (found.to_lose - hardest);
  return found;
}

Finding Prover::win(const Fight& fight, const Option& option) const {
  const State& state = fight.state();
  const Fight next(frame_, fight.after(option.move));
  const Bits captured = state.stones[other(state.mover)] & ~next.state().stones[other(state.mover)];
  const Bits needed = option.reply.zone | bit(option.move) | frame_.grid.grow(captured);
  const bool on_terms = option.reply.on_terms || option.move == kPass || option.move == state.ko;
  Finding finding =
      Finding::decided(true, fight.secure(next.secure(needed, state.mover), state.mover), on_terms);
  finding.move = option.move;
  finding.repeats = option.reply.repeats;
  return finding;
}

// The zone joins those of just the refutations that are needed.
Finding Prover::loss(const Fight& fight, std::span<const Option> options) {
  const State& state = fight.state();
  const Grid& grid = fight.frame().grid;
  const Side winner = other(state.mover);
  Finding finding = Finding::decided(false, 0, state.ko != kPass);
  const auto rely_on = [&](const Option& option) {
    finding.zone |= option.reply.zone;
    finding.on_terms |= option.reply.on_terms;
    finding.repeats = std::min(finding.repeats, option.reply.repeats);
  };
  Bits relevant = fight.empty();
  bool covers_pass = false;
  for (const Option& option : options) {
    if (!option.reply.is_won() || !is_idle(fight, option.move, option.reply.zone)) continue;
    if (!covers_pass || (relevant & ~option.reply.zone) != 0) rely_on(option);
    relevant &= option.reply.zone;
    covers_pass = true;
  }
  float toughest = -1;
  for (const Option& option : options) {
    if ((bit(option.move) & relevant) == 0) continue;
    rely_on(option);
    if (const float toughness = option.reply.work * option.odds; toughness > toughest) {
      toughest = toughness;
      finding.move = option.move;
    }
  }
  finding.on_terms |= !covers_pass;
  // Illegal moves must stay so.
  if (const Bits illegal = relevant & ~fight.legal_moves()) {
    finding.zone |= fight.secure(grid.grow(grid.flood(illegal, state.stones[state.mover])), winner, 2);
  }
  finding.zone = fight.secure(finding.zone, winner);
  return finding;
}

// Returns when it is decided, or either number reaches its limit.
Finding Prover::search(const State& state, Cell last, float win_limit, float lose_limit) {
  const std::uint64_t start = nodes_++;
  const std::uint64_t hash = state.hash();
  const Finding* known = table_.find(hash, state.terms);
  if (known != nullptr && known->is_decided()) return *known;
  const std::uint64_t earlier_work = known != nullptr ? known->work : 0;
  const std::uint64_t step = hash + state.terms.threats;  // Spending a threat is no repetition.
  if (const auto seen = std::ranges::find(path_, step); seen != path_.end() || path_.size() == kMaxDepth) {
    // Going round in circles is as good as seki.
    Finding circle =
        Finding::decided((state.mover == kDefender) != state.terms.needs_eyes, frame_.zone, true);
    circle.repeats = seen == path_.end() ? 0 : seen - path_.begin();
    return circle;
  }

  if (const Finding* precedent = precedents_.find(state, last)) {
    table_.store(hash, state.terms, *precedent);
    return *precedent;
  }

  const Fight fight(frame_, state);
  const Verdict verdict = judge(fight);
  Finding finding;
  if (verdict.winner) {
    finding = Finding::decided(verdict.winner == state.mover, verdict.zone, false);
  } else {
    const std::span<Option> options = list_options(fight, verdict, last);
    path_.push_back(step);
    for (bool is_first = true;; is_first = false) {
      const Survey now = survey(fight, options);
      // Numbers go stale, so a node that is seen again takes one step even if it is past its limits.
      const bool must_step = is_first && earlier_work > 0;
      const bool is_past_limits = now.to_win >= win_limit || now.to_lose >= lose_limit;
      if (now.best == nullptr) {
        finding = loss(fight, options);
      } else if (now.to_win == 0) {
        finding = win(fight, *now.best);
        if (earlier_work + nodes_ - start >= kLearnWork) ordering_.learn(fight, verdict, last, finding.move);
      } else if (nodes_ >= node_limit_ || (is_past_limits && !must_step)) {
        finding = {.to_win = std::min(now.to_win, kLargestNumber),
                   .to_lose = std::min(now.to_lose, kLargestNumber),
                   .move = now.toughest->move};
      } else {
        Option& best = *now.best;
        best.reply = search(fight.after(best.move), best.move,
                            (lose_limit - now.to_lose) / best.share + best.reply.to_win,
                            std::min(win_limit, now.second_to_win * kPatience) * best.odds);
        continue;
      }
      break;
    }
    path_.pop_back();
  }
  finding.work = std::min<std::uint64_t>(earlier_work + nodes_ - start, UINT32_MAX);
  if (finding.repeats < path_.size()) {
    // Only a hint may be kept, since the same position can be reached by a path that repeats nothing.
    table_.store(hash, state.terms,
                 {.to_win = finding.is_won() ? 1 / kHintOdds : kHintOdds,
                  .to_lose = finding.is_won() ? kHintOdds : 1 / kHintOdds,
                  .work = finding.work,
                  .move = finding.move});
    return finding;
  }
  finding.repeats = kNoDepth;
  table_.store(hash, state.terms, finding);
  if (finding.is_decided()) precedents_.add(state, last, finding);
  return finding;
}

}  // namespace hayago::solve
