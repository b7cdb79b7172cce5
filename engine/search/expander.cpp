#include "engine/search/expander.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/playout/heavy/prior.hpp"

namespace hayago {
namespace {

// Game records say next to nothing about passing. A pass gets this share of the average move's prior,
constexpr float kPassShare = 0.05F;
// and this prior when it would end the game, so that it is on every such node's first page.
constexpr float kFinalPassPrior = 0.07F;
// Keeps the sums finite with any weights file.
constexpr float kMaxLogit = 30;

// With no more of the board than this in doubt, a pass is tried as if it would end the game.
constexpr float kSettledShare = 0.04F;
// Keeps moves that are all but ruled out clear of denormal numbers, which are slow.
constexpr float kLeastExponent = -30;

float logit_of(Move move, const Query& query, const NetworkOutput& output) {
  const int size = query.encoded.position.size;
  return output.logits[query.symmetry(move.point(), size).index(size)];
}

bool is_settled(const NetworkOutput& output, int size) {
  const auto points = std::span(output.ownership).first(static_cast<std::size_t>(size) * size);
  const float certain = std::transform_reduce(points.begin(), points.end(), 0.0F, std::plus(),
                                              [](float owner) { return std::abs(owner); });
  return certain >= (1 - kSettledShare) * static_cast<float>(points.size()) - 2;
}

}  // namespace

void Expander::weigh_by_patterns(std::span<const Move> path) {
  MoveList list;
  list_moves(plan_.root.start, path, list);
  const Position& position = list.position;
  const PatternClasses& classes = PatternClasses::instance();
  const auto inverse_temperature = static_cast<float>(1 / plan_.tuning.prior_temperature);

  hash_ = hash_stones(position);
  ranked_.clear();
  ranked_.reserve(list.move_count + 1);
  float sum = 0;
  for (const MoveFeatures& features : list.moves()) {
    if (!is_worth_searching(features, position) || plan_.bans(position.to_move, features.move, path.size()))
      continue;
    const float logit = prior_logit(plan_.weights->prior, position, features, classes.of(features.pattern)) *
                        inverse_temperature;
    ranked_.push_back({features.move, std::exp(std::clamp(logit, -kMaxLogit, kMaxLogit))});
    sum += ranked_.back().prior;
  }
  add_pass(position.passes > 0 ? kFinalPassPrior : kPassShare / static_cast<float>(ranked_.size() + 1), sum,
           position, path.size());
}

// The other moves, whose weights add up to `others`, share what the pass leaves.
void Expander::add_pass(float prior, float others, const Position& position, std::size_t depth) {
  if (plan_.bans(position.to_move, Move::pass(), depth)) prior = 0;
  if (ranked_.empty()) prior = 1;
  for (RankedMove& ranked : ranked_) ranked.prior *= (1 - prior) / others;
  if (prior > 0) ranked_.push_back({Move::pass(), prior});
}

void Expander::weigh_by_network(const Query& query, const NetworkOutput& output) {
  const Position& position = query.encoded.position;
  hash_ = hash_stones(position);
  const int size = position.size;
  const Symmetry::Strides strides = query.symmetry.strides(size);
  const bool has_bans = !plan_.request.bans.empty();
  ranked_.resize(size * size + 1);
  auto next = ranked_.begin();
  float highest = output.pass_logit();
  float check = highest;
  for (int row = 0; row < size; ++row) {
    for (std::uint32_t bits = query.encoded.moves.words[row + 1]; bits != 0; bits &= bits - 1) {
      const Point point{row, std::countr_zero(bits) - 1};
      if (has_bans && plan_.bans(position.to_move, Move(point), query.path.length)) continue;
      const float logit = output.logits[strides.index(point)];
      *next++ = {Move(point), logit};
      highest = std::max(highest, logit);
      check += logit;
    }
  }
  ranked_.erase(next, ranked_.end());
  // A network whose sums overflow has nothing to say.
  if (!std::isfinite(check)) return weigh_by_patterns(query.path.moves());

  const auto inverse_temperature = static_cast<float>(1 / plan_.tuning.value_temperature);
  const auto odds = [&](float logit) {
    return std::exp(std::max((logit - highest) * inverse_temperature, kLeastExponent));
  };
  float sum = 0;
  for (RankedMove& ranked : ranked_) sum += ranked.prior = odds(ranked.prior);
  const float pass = odds(output.pass_logit()) / (sum + odds(output.pass_logit()));
  const bool may_end = position.passes > 0 || is_settled(output, size);
  add_pass(std::max(pass, may_end ? kFinalPassPrior : 0), sum, position, query.path.length);
}

// Beside playouts alone, the network's word on passing is not asked. It shares out what the pass leaves.
void Expander::blend_in_network(const Query& query, const NetworkOutput& output) {
  const std::span stones = std::span(ranked_).first(ranked_.size() - (ranked_.back().move.is_pass() ? 1 : 0));
  float highest = std::numeric_limits<float>::lowest();
  float stones_prior = 0;
  for (const auto& [move, prior] : stones) {
    if (!std::isfinite(logit_of(move, query, output))) return;
    highest = std::max(highest, logit_of(move, query, output));
    stones_prior += prior;
  }
  const auto inverse_temperature = static_cast<float>(1 / plan_.tuning.network_temperature);
  const auto trust = static_cast<float>(plan_.tuning.network_trust);
  std::array<float, kMaxPoints> odds;
  float total = 0;
  for (std::size_t i = 0; i < stones.size(); ++i)
    total += odds[i] = std::exp((logit_of(stones[i].move, query, output) - highest) * inverse_temperature);
  for (std::size_t i = 0; i < stones.size(); ++i)
    stones[i].prior += trust * (stones_prior * odds[i] / total - stones[i].prior);
}

void Expander::weigh_answer(const Query& query, const NetworkOutput& output) {
  if (plan_.mode == SearchMode::kValue) return weigh_by_network(query, output);
  weigh_by_patterns(query.path.moves());
  blend_in_network(query, output);
}

void Expander::widen(Node& node, int wanted, std::span<const Move> path) {
  weigh_by_patterns(path);
  node.hash = hash_;
  append(node, sort_best(ranked_, wanted).subspan(node.move_count));
}

void Expander::revise(Node& node, int wanted) {
  node.hash = hash_;
  // The mean over several symmetries is better than any one.
  node.evaluations = std::min(node.evaluations + 1, Symmetry::kCount);
  if (node.move_count == 0) return append(node, sort_best(ranked_, wanted));

  std::array<float, kMaxPoints + 1> priors{};
  for (const auto& [move, prior] : ranked_) priors[index_of(move)] = prior;
  const float share = 1 / static_cast<float>(node.evaluations);
  std::bitset<kMaxPoints + 1> held;
  for_each_edge(node, [&](Edge edge) {
    held.set(index_of(edge.move()));
    if (!edge.is_banned()) edge.prior() = std::lerp(edge.prior(), priors[index_of(edge.move())], share);
  });

  const std::span<RankedMove> best = sort_best(ranked_, wanted);
  const auto end =
      std::remove_if(best.begin(), best.end(), [&](RankedMove one) { return held[index_of(one.move)]; });
  append(node, {best.begin(), end});
}

void Expander::append(Node& node, std::span<const RankedMove> moves) const {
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
    page->amaf_index[slot] = index_of(move);
    ++node.move_count;
  }
  node.has_all_moves = node.move_count == ranked_.size();
}

int Expander::index_of(Move move) const {
  const int size = plan_.size();
  return move.is_pass() ? size * size : move.point().index(size);
}

}  // namespace hayago
