#include "engine/search/best_moves.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "engine/search/node.hpp"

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

}  // namespace hayago
