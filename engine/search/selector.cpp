#include "engine/search/selector.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hayago {
namespace {

constexpr float kNever = -std::numeric_limits<float>::infinity();

// Every AMAF record starts with this many visits, at the value of an untried move.
constexpr float kAmafPriorVisits = 20;

// With a model's values, exploration grows with the logarithm of the visits, as in AlphaZero.
constexpr double kExplorationGrowth = 0.45;
constexpr double kExplorationBaseVisits = 500;

}  // namespace

float Selector::urgency(const Appraisal& move) const {
  if (move.edge.is_banned()) return kNever;
  const float pending = move.edge.pending() * static_cast<float>(plan_.visit_worth);
  return move.worth / (move.evidence + pending * static_cast<float>(plan_.virtual_loss)) +
         exploration_ * move.edge.prior() / (1 + move.visits + pending);
}

// Values are taken relative to the node's own, and shifted so that a pending visit weighs the same whoever is
// winning.
std::span<Selector::Appraisal> Selector::appraise(Node& node, int visits) {
  const bool has_value = plan_.traits.has_value;
  const Blend blend = plan_.blend_for(node.total);
  const Estimate own = blend(node.total);
  const double own_utility = plan_.utility(own);
  spread_ = static_cast<float>(own.spread());
  float tried_prior = 0;
  float pending = 0;
  for_each_edge(node, [&](Edge edge) {
    tried_prior += edge.is_tried() ? std::max(edge.prior(), 0.0F) : 0;
    pending += edge.pending();
  });
  const double all_visits = plan_.visit_worth * (node.total.visits() + pending + (visits - 1) / 2.0);
  const double growth =
      has_value ? 1 + kExplorationGrowth * std::log1p(all_visits / kExplorationBaseVisits) : 1;
  exploration_ = spread_ * static_cast<float>(plan_.traits.exploration * std::sqrt(all_visits) * growth);

  const auto untried =
      -static_cast<float>(plan_.first_play) * (has_value ? spread_ * std::sqrt(tried_prior) : 1);
  const auto amaf_scale = static_cast<float>(1 / plan_.visit_worth);
  const auto inverse_equivalence = static_cast<float>(1 / plan_.settings.tuning.rave_equivalence);
  if (moves_.size() < node.move_count) moves_.resize(node.move_count);
  auto next = moves_.begin();
  for_each_edge(node, [&](Edge edge) {
    Appraisal& move = *next++;
    move.edge = edge;
    move.visits = edge.is_tried() ? static_cast<float>(edge.tally().visits() * plan_.visit_worth) : 0;
    float gain = move.visits > 0
                     ? move.visits * static_cast<float>(plan_.utility(blend(edge.tally())) - own_utility)
                     : 0;
    // What stands in for the visits that a move lacks: one that is a little worse than its node, or its AMAF
    // record, with Silver's weight r / (r + n + rn / equivalence).
    float guesses = move.visits > 0 ? 0 : 1;
    if (has_value) {
      gain += guesses * untried;
    } else {
      const float played = edge.page->amaf_playouts[edge.slot];
      const float surplus = edge.page->amaf_wins[edge.slot] - played * static_cast<float>(own.win_rate);
      const float record = played * amaf_scale + kAmafPriorVisits;
      const float discount = 1 / (1 + record * inverse_equivalence);
      guesses = record * discount;
      gain += (surplus * amaf_scale + kAmafPriorVisits * untried) * discount;
    }
    move.evidence = move.visits + guesses;
    move.worth = spread_ / 2 * move.evidence + gain;
    move.urgency = urgency(move);
  });
  return {moves_.begin(), next};
}

void Selector::share_out(Node& node, int visits, std::vector<Share>& shares) {
  const std::span<Appraisal> moves = appraise(node, visits);
  const auto first_share = std::ssize(shares);
  while (visits > 0) {
    Appraisal* best = moves.data();
    float runner_up = kNever;
    for (Appraisal& move : moves.subspan(1)) {
      if (move.urgency <= runner_up) continue;
      runner_up = std::min(move.urgency, best->urgency);
      if (move.urgency > best->urgency) best = &move;
    }

    const Edge edge = best->edge;
    auto share = std::find_if(shares.begin() + first_share, shares.end(),
                              [&](const Share& other) { return other.edge.move() == edge.move(); });
    if (share == shares.end()) share = shares.insert(share, {edge, 0});
    do {
      ++share->visits;
      ++edge.pending();
      best->urgency = urgency(*best);
    } while (--visits > 0 && best->urgency >= runner_up);
  }
}

}  // namespace hayago
