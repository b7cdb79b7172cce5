#include "engine/search/expander.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>
#include <functional>
#include <numeric>

namespace hayago {
namespace {

// Floats that are not negative have the order of their bits.
using SortKey = std::uint64_t;

SortKey sort_key(MovePrior one) {
  return SortKey{std::bit_cast<std::uint32_t>(one.prior)} << 32 |
         static_cast<std::uint16_t>(~std::bit_cast<std::uint16_t>(one.move));
}

MovePrior from_sort_key(SortKey key) {
  return {Move::from_code(static_cast<std::uint16_t>(~key)),
          std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32))};
}

// The moves are dealt into as many piles as a page holds, and each pile's best has at least this prior.
float prior_that_fills_page(std::span<const MovePrior> moves) {
  Node::PerMove<float> best{};
  for (; moves.size() >= best.size(); moves = moves.subspan(best.size())) {
    for (std::size_t pile = 0; pile < best.size(); ++pile)
      best[pile] = std::max(best[pile], moves[pile].prior);
  }
  return std::ranges::min(best);
}

// Every leaf needs one page. Priors defeat a branch predictor, so this makes no branch on them.
Node::PerMove<SortKey> best_page(std::span<const MovePrior> moves) {
  const float least = prior_that_fills_page(moves);
  std::array<SortKey, kMaxPoints + 1> hopeful;
  std::size_t count = 0;
  for (const MovePrior one : moves) {
    hopeful[count] = sort_key(one);
    count += one.prior >= least;
  }
  Node::PerMove<SortKey> page{};
  for (SortKey sinking : std::span(hopeful).first(count)) {
    for (SortKey& held : page) {
      const SortKey both = held ^ sinking;
      held = std::max(held, sinking);
      sinking = both ^ held;
    }
  }
  return page;
}

// The least prior of a pass that would end the game, so that it is on every such node's first page.
constexpr float kFinalPassPrior = 0.07F;
// With no more of the board than this in doubt, a pass is tried as if it would end the game.
constexpr float kSettledShare = 0.04F;
// Keeps moves that are all but ruled out clear of denormal numbers, which are slow.
constexpr float kLeastExponent = -30;

bool is_settled(std::span<const float> points) {
  const float certain = std::transform_reduce(points.begin(), points.end(), 0.0F, std::plus(),
                                              [](float owner) { return std::abs(owner); });
  return !points.empty() && certain >= (1 - kSettledShare) * static_cast<float>(points.size()) - 2;
}

}  // namespace

std::span<MovePrior> sort_best(std::span<MovePrior> moves, int wanted) {
  const std::span best = moves.first(std::min<std::size_t>(wanted, moves.size()));
  if (wanted <= Node::kPageMoves) {
    const Node::PerMove<SortKey> page = best_page(moves);
    std::ranges::transform(std::span(page).first(best.size()), best.begin(), from_sort_key);
  } else {
    std::ranges::nth_element(moves, best.end(), std::greater(), sort_key);
    std::ranges::sort(best, std::greater(), sort_key);
  }
  return best;
}

void Expander::weigh(const Query& query, const Evaluation& evaluation) {
  const Position& position = query.position;
  const std::size_t depth = query.path.length;
  const bool has_bans = !plan_.request.bans.empty();
  const bool may_pass = !plan_.bans(position.to_move, Move::pass(), depth);
  hash_ = hash_stones(position);
  moves_.resize(evaluation.logits.size());
  auto next = moves_.begin();
  const float pass_logit = evaluation.logits.back();
  float highest = pass_logit;
  evaluation.moves.for_each([&](Point point) {
    const float logit = evaluation.logits[point.index(position.size)];
    highest = std::max(highest, logit);
    if (!has_bans || !plan_.bans(position.to_move, Move(point), depth)) *next++ = {Move(point), logit};
  });
  moves_.erase(next, moves_.end());

  const auto inverse_temperature = static_cast<float>(1 / plan_.temperature_at(depth));
  const auto odds = [&](float logit) {
    return std::exp(std::max((logit - highest) * inverse_temperature, kLeastExponent));
  };
  float sum = 0;
  for (MovePrior& move : moves_) sum += move.prior = odds(move.prior);
  // A ban hands its moves' share to the other points, and none of it to the pass.
  float unbanned_sum = has_bans ? 0 : sum;
  if (has_bans)
    evaluation.moves.for_each(
        [&](Point point) { unbanned_sum += odds(evaluation.logits[point.index(position.size)]); });
  float pass = odds(pass_logit) / (unbanned_sum + odds(pass_logit));
  if (position.passes > 0 || is_settled(evaluation.ownership)) pass = std::max(pass, kFinalPassPrior);
  if (!may_pass) pass = 0;
  if (moves_.empty()) pass = 1;
  for (MovePrior& move : moves_) move.prior *= (1 - pass) / sum;
  if (pass > 0) moves_.push_back({Move::pass(), pass});
}

void Expander::widen(Node& node, int wanted) {
  node.hash = hash_;
  // The mean over several symmetries is better than any one.
  node.evaluations = std::min(node.evaluations + 1, Symmetry::count(plan_.size()));
  if (node.move_count == 0) return append(node, sort_best(moves_, wanted));

  std::array<float, kMaxPoints + 1> priors{};
  for (const auto& [move, prior] : moves_) priors[index_of(move)] = prior;
  const float share = 1 / static_cast<float>(node.evaluations);
  std::bitset<kMaxPoints + 1> held;
  for_each_edge(node, [&](Edge edge) {
    held.set(index_of(edge.move()));
    if (!edge.is_banned()) edge.prior() = std::lerp(edge.prior(), priors[index_of(edge.move())], share);
  });

  const std::span<MovePrior> best = sort_best(moves_, wanted);
  const auto end =
      std::remove_if(best.begin(), best.end(), [&](MovePrior one) { return held[index_of(one.move)]; });
  append(node, {best.begin(), end});
}

void Expander::append(Node& node, std::span<const MovePrior> moves) const {
  Node* page = &node;
  while (page->more != nullptr) page = page->more;
  for (const auto& [move, prior] : moves) {
    if (page->used == Node::kPageMoves) {
      page->more = tree_.allocate();
      if (page->more == nullptr) return;
      page = page->more;
    }
    const int slot = page->used++;
    page->move[slot] = move;
    page->prior[slot] = prior;
    page->index[slot] = index_of(move);
    ++node.move_count;
  }
  node.has_all_moves = node.move_count == moves_.size();
}

int Expander::index_of(Move move) const {
  const BoardSize size = plan_.size();
  return move.is_pass() ? size.points() : move.point().index(size);
}

}  // namespace hayago
