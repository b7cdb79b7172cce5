#include "engine/search/expander.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>
#include <limits>

#include "kernels/playout/heavy/prior.hpp"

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

Expander::Expander(const Weights& weights, const SearchTuning& tuning)
    : weights_(weights),
      inverse_temperature_(static_cast<float>(1 / tuning.prior_temperature)),
      inverse_network_temperature_(static_cast<float>(1 / tuning.network_temperature)),
      network_trust_(static_cast<float>(tuning.network_trust)) {}

void Expander::weigh_moves(const SearchRoot& root, std::span<const Move> path) {
  list_moves(root.start, path, move_list_);
  const Position& position = move_list_.position;
  const PatternClasses& classes = PatternClasses::instance();

  ranked_.clear();
  float sum = 0;
  for (const MoveFeatures& features : move_list_.moves()) {
    const int pattern_class = classes.of(features.pattern);
    if (!classes.is_playable(pattern_class) ||
        is_banned(root.request, position.to_move, features.move, path.size())) {
      continue;
    }
    const float logit = prior_logit(weights_.prior, position, features, pattern_class) * inverse_temperature_;
    ranked_.push_back({features.move, std::exp(std::clamp(logit, -kMaxLogit, kMaxLogit))});
    sum += ranked_.back().prior;
  }

  float pass = position.passes > 0 ? kFinalPassPrior : kPassShare / static_cast<float>(ranked_.size() + 1);
  if (is_banned(root.request, position.to_move, Move::pass(), path.size())) pass = 0;
  if (ranked_.empty()) pass = 1;
  for (RankedMove& ranked : ranked_) ranked.prior *= (1 - pass) / sum;
  if (pass > 0) ranked_.push_back({Move::pass(), pass});
}

// Like the policy, the network knows nothing of passing, and shares out what the pass leaves.
void Expander::weigh_with_network(const SearchRoot& root, std::span<const Move> path, const Logits& logits,
                                  Symmetry symmetry) {
  weigh_moves(root, path);
  const std::span stones = std::span(ranked_).first(ranked_.size() - (ranked_.back().move.is_pass() ? 1 : 0));
  const int size = move_list_.position.size;
  const auto logit = [&](Move move) { return logits[symmetry(move.point(), size).index(size)]; };

  float highest = std::numeric_limits<float>::lowest();
  float stones_prior = 0;
  for (const auto& [move, prior] : stones) {
    // A network whose sums overflow has nothing to say.
    if (!std::isfinite(logit(move))) return;
    highest = std::max(highest, logit(move));
    stones_prior += prior;
  }
  std::array<float, kMaxPoints> odds;
  float total = 0;
  for (std::size_t i = 0; i < stones.size(); ++i)
    total += odds[i] = std::exp((logit(stones[i].move) - highest) * inverse_network_temperature_);
  for (std::size_t i = 0; i < stones.size(); ++i)
    stones[i].prior += network_trust_ * (stones_prior * odds[i] / total - stones[i].prior);
}

void Expander::widen(Node& node, int wanted, const SearchRoot& root, std::span<const Move> path, Tree& tree) {
  weigh_moves(root, path);
  node.hash = hash_stones(move_list_.position);
  append(node, sort_best(wanted).subspan(node.move_count), tree);
}

void Expander::revise(Node& node, int wanted, Tree& tree) {
  std::array<float, kMaxPoints + 1> priors{};
  for (const auto& [move, prior] : ranked_) priors[index_of(move)] = prior;
  // The mean over several symmetries is better than any one.
  const float share = 1 / static_cast<float>(++node.evaluations);
  std::bitset<kMaxPoints + 1> held;
  for_each_edge(node, [&](Edge edge) {
    held.set(index_of(edge.move()));
    if (!edge.is_banned()) edge.prior() = std::lerp(edge.prior(), priors[index_of(edge.move())], share);
  });

  const std::span<RankedMove> best = sort_best(wanted);
  const auto end =
      std::remove_if(best.begin(), best.end(), [&](RankedMove one) { return held[index_of(one.move)]; });
  append(node, {best.begin(), end}, tree);
}

std::span<Expander::RankedMove> Expander::sort_best(int wanted) {
  // A total order, so that a wider call carries on where this one stops.
  const auto better = [](RankedMove a, RankedMove b) {
    return a.prior != b.prior ? a.prior > b.prior
                              : std::bit_cast<std::uint16_t>(a.move) < std::bit_cast<std::uint16_t>(b.move);
  };
  const auto end = ranked_.begin() + std::min<std::ptrdiff_t>(wanted, std::ssize(ranked_));
  std::nth_element(ranked_.begin(), end, ranked_.end(), better);
  std::sort(ranked_.begin(), end, better);
  return {ranked_.begin(), end};
}

void Expander::append(Node& node, std::span<const RankedMove> moves, Tree& tree) const {
  Node* page = &node;
  while (page->more != nullptr) page = page->more;
  for (const auto& [move, prior] : moves) {
    if (page->used == Node::kPageMoves) {
      page->more = tree.allocate();
      if (page->more == nullptr) return;
      page = page->more;
    }
    const int slot = page->used++;
    page->move[slot] = move;
    page->prior[slot] = prior;
    page->amaf_index[slot] = index_of(move);
    ++node.move_count;
  }
  node.has_all_moves = node.move_count == ranked_.size();
}

int Expander::index_of(Move move) const {
  const int size = move_list_.position.size;
  return move.is_pass() ? size * size : move.point().index(size);
}

}  // namespace hayago
