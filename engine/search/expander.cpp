#include "engine/search/expander.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/policy/prior.hpp"

namespace hayago {
namespace {

// Game records say next to nothing about passing. A pass gets this share of the average move's prior,
constexpr float kPassShare = 0.05F;
// and this prior when it would end the game, so that it is on every such node's first page.
constexpr float kFinalPassPrior = 0.07F;
// Keeps the sums finite with any weights file.
constexpr float kMaxLogit = 30;

bool is_banned(const SearchRequest& request, Color color, Move move, std::size_t depth) {
  return std::ranges::any_of(request.bans, [&](const MoveBan& ban) {
    return ban.color == color && std::cmp_less(depth, ban.depth) && std::ranges::count(ban.moves, move) > 0;
  });
}

}  // namespace

SearchRoot::SearchRoot(SearchRequest asked) : request(std::move(asked)) {
  // Play may go on after two passes.
  request.position.passes = std::min(request.position.passes, 1);
  std::ranges::sort(request.history);
  start = prepare_start(request.position);
}

bool SearchRoot::occurred_in_game(std::uint64_t hash) const {
  return std::ranges::binary_search(request.history, hash);
}

bool SearchRoot::repeats_position(Move move) const {
  return !move.is_pass() && occurred_in_game(hash_stones(position_after(start, {&move, 1})));
}

std::span<Expander::RankedMove> Expander::weigh_moves(const SearchRoot& root, std::span<const Move> path) {
  survey_moves(root.start, path, survey_);
  const Position& position = survey_.position;
  const PatternClasses& classes = PatternClasses::instance();
  const auto coolness = static_cast<float>(1 / temperature_);

  ranked_.clear();
  float sum = 0;
  for (const MoveFeatures& features : survey_.moves()) {
    const int pattern_class = classes.of(features.pattern);
    if (!classes.is_playable(pattern_class) ||
        is_banned(root.request, position.to_move, features.move, path.size())) {
      continue;
    }
    const float logit = prior_logit(weights_.prior, position, features, pattern_class) * coolness;
    ranked_.push_back({features.move, std::exp(std::clamp(logit, -kMaxLogit, kMaxLogit))});
    sum += ranked_.back().prior;
  }

  float pass = position.passes > 0 ? kFinalPassPrior : kPassShare / static_cast<float>(ranked_.size() + 1);
  if (is_banned(root.request, position.to_move, Move::pass(), path.size())) pass = 0;
  if (ranked_.empty()) pass = 1;
  for (RankedMove& ranked : ranked_) ranked.prior *= (1 - pass) / sum;
  if (pass > 0) ranked_.push_back({Move::pass(), pass});
  return ranked_;
}

void Expander::widen(Node& node, int wanted, const SearchRoot& root, std::span<const Move> path, Tree& tree) {
  const std::span<RankedMove> moves = weigh_moves(root, path);
  node.hash = hash_stones(survey_.position);

  // A total order, so that a later call carries on where this one stops.
  const auto better = [](RankedMove a, RankedMove b) {
    return a.prior != b.prior ? a.prior > b.prior
                              : std::bit_cast<std::uint16_t>(a.move) < std::bit_cast<std::uint16_t>(b.move);
  };
  const auto end = moves.begin() + std::min<std::ptrdiff_t>(wanted, std::ssize(moves));
  std::nth_element(moves.begin(), end, moves.end(), better);
  std::sort(moves.begin(), end, better);

  const int size = survey_.position.size;
  Node* page = &node;
  while (page->more != nullptr) page = page->more;
  for (auto next = moves.begin() + node.move_count; next < end; ++next, ++node.move_count) {
    if (page->used == Node::kPageMoves) {
      page->more = tree.allocate();
      if (page->more == nullptr) return;
      page = page->more;
    }
    const int slot = page->used++;
    page->move[slot] = next->move;
    page->prior[slot] = next->prior;
    page->amaf_index[slot] = next->move.is_pass() ? size * size : next->move.point().index(size);
  }
  node.has_all_moves = node.move_count == moves.size();
}

}  // namespace hayago
