#include "engine/search/expander.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numeric>

namespace hayago {
namespace {

static_assert(Verdict::kMoves == Node::kPageMoves);

// The least prior of a pass that would end the game, so that it is on every such node's first page.
constexpr float kFinalPassPrior = 0.07F;
// With no more of the board than this in doubt, a pass is tried as if it would end the game.
constexpr float kSettledShare = 0.04F;
// What the points keep of the prior, however likely the pass is.
constexpr float kLeastShareOfPoints = 1e-7F;

bool is_settled(std::span<const float> points) {
  float doubt_left = kSettledShare * static_cast<float>(points.size()) + 2;
  return !points.empty() &&
         std::ranges::all_of(points, [&](float owner) { return (doubt_left -= 1 - std::abs(owner)) >= 0; });
}

}  // namespace

Verdict Expander::judge(const Query& query, const Evaluation& evaluation) {
  weigh(query, evaluation, Verdict::kMoves);
  Verdict verdict{evaluation.value, evaluation.area_stdev, static_cast<std::uint8_t>(best_.size()),
                  std::ssize(best_) == move_count()};
  for (std::size_t i = 0; i < best_.size(); ++i) verdict.priors[i] = prior_of(verdict.places[i] = best_[i]);
  return verdict;
}

void Expander::fill(Node& blank, const Query& query, const Verdict& verdict) const {
  blank.hash = query.hash;
  blank.likeness = query.likeness;
  blank.first_value = verdict.value;
  blank.evaluations = 1;
  blank.move_count = blank.used = verdict.move_count;
  blank.has_all_moves = verdict.has_all_moves;
  blank.prior = verdict.priors;
  blank.index = verdict.places;
  std::ranges::transform(verdict.places, blank.move.begin(), [&](int place) { return plan_.move_at[place]; });
}

void Expander::weigh(const Query& query, const Evaluation& evaluation, int wanted) {
  const auto temperature = static_cast<float>(plan_.temperature_at(query.path.length));
  find_odds(evaluation.logits, evaluation.moves, plan_.size(), temperature, odds_);
  float& pass_odds = odds_.by_place[odds_.pass];
  float pass = pass_odds / (odds_.sum + pass_odds);
  if (query.passes > 0 || is_settled(evaluation.ownership)) pass = std::max(pass, kFinalPassPrior);
  // A ban hands its moves' share to the other points, and none of it to the pass.
  if (plan_.has_bans_at(query.path.length)) {
    apply_bans(query);
    if (plan_.bans(query.mover, Move::pass(), query.path.length)) pass = 0;
  }
  scale_ = odds_.moves == 0 ? 1 : std::max(1 - pass, kLeastShareOfPoints) / odds_.sum;
  pass_odds = odds_.moves == 0 ? 1 : pass / scale_;
  const std::span room = std::span(places_).first(std::min<std::size_t>(wanted, places_.size()));
  best_ = room.first(find_likeliest(odds_, room));
}

void Expander::apply_bans(const Query& query) {
  const std::span points = std::span(odds_.by_place).first(odds_.pass);
  for (std::size_t place = 0; place < points.size(); ++place) {
    if (points[place] == 0 || !plan_.bans(query.mover, plan_.move_at[place], query.path.length)) continue;
    points[place] = 0;
    --odds_.moves;
  }
  odds_.sum = std::reduce(points.begin(), points.end());
}

void Expander::widen(Node& node) const {
  // The mean over several symmetries is better than any one.
  node.evaluations = std::min(node.evaluations + 1, Symmetry::count(plan_.size()));
  const float share = 1 / static_cast<float>(node.evaluations);
  std::bitset<kMaxPoints + 1> held;
  Node* page = &node;
  for_each_edge(node, [&](Edge edge) {
    page = edge.page;
    const int place = page->index[edge.slot];
    held[place] = true;
    if (!edge.is_banned()) edge.prior() = std::lerp(edge.prior(), prior_of(place), share);
  });

  for (const int place : best_) {
    if (held[place]) continue;
    if (page->used == Node::kPageMoves) {
      page->more = tree_.allocate();
      if (page->more == nullptr) return;
      page = page->more;
    }
    const int slot = page->used++;
    page->move[slot] = plan_.move_at[place];
    page->prior[slot] = prior_of(place);
    page->index[slot] = place;
    ++node.move_count;
  }
  node.has_all_moves = node.move_count == move_count();
}

}  // namespace hayago
