#include "engine/search/selector.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hayago {
namespace {

constexpr float kNever = -std::numeric_limits<float>::infinity();

// Every AMAF record starts with this many visits, this far below the node's own win rate: most moves are
// worse than the few that the node's visits went to.
constexpr float kAmafPriorVisits = 20;
constexpr float kUntriedHandicap = 0.1F;

// With the network's values, exploration grows with the logarithm of the visits, as in AlphaZero.
constexpr double kExplorationGrowth = 0.45;
constexpr double kExplorationBaseVisits = 500;
constexpr float kValueVirtualLoss = 0.2F;
// A few playouts are mostly noise. With so many, a move's have half of their say.
constexpr double kPlayoutsForHalfSay = 100;

}  // namespace

Selector::Selector(const SearchPlan& plan)
    : plan_(plan),
      leaf_playouts_(static_cast<float>(plan.leaf_playouts())),
      visits_per_playout_(
          plan.mode == SearchMode::kValue
              ? 1 / leaf_playouts_
              : static_cast<float>(std::pow(plan.leaf_playouts(), plan.tuning.leaf_exponent - 1))) {}

// With n visits and r AMAF visits, AMAF gets Silver's weight r / (r + n + rn / equivalence).
void Selector::appraise_page_by_playouts(const Node& page, int first, float win_rate, float mean_score) {
  const float scale = visits_per_playout_;
  const auto inverse_equivalence = static_cast<float>(1 / plan_.tuning.rave_equivalence);
  const auto score_weight = static_cast<float>(plan_.tuning.score_weight / plan_.size());
  Node::PerMove<float> worth;
  Node::PerMove<float> evidence;
  Node::PerMove<float> visits;
  for (int slot = 0; slot < Node::kPageMoves; ++slot) {
    const auto playouts = static_cast<float>(page.playouts[slot]);
    const float lead = static_cast<float>(page.score[slot]) - playouts * mean_score;
    const float amaf_visits = page.amaf_playouts[slot] * scale + kAmafPriorVisits;
    const float amaf_wins = page.amaf_wins[slot] * scale + kAmafPriorVisits * (win_rate - kUntriedHandicap);
    const float discount = 1 / (1 + amaf_visits * inverse_equivalence);
    visits[slot] = playouts * scale;
    worth[slot] = (static_cast<float>(page.wins[slot]) + lead * score_weight) * scale + amaf_wins * discount;
    evidence[slot] = visits[slot] + amaf_visits * discount;
  }
  std::ranges::copy(worth, &worth_[first]);
  std::ranges::copy(evidence, &evidence_[first]);
  std::ranges::copy(visits, &visits_[first]);

  Node::PerMove<float> urgencies;
  for (int slot = 0; slot < Node::kPageMoves; ++slot) {
    urgencies[slot] = urgency(first + slot, page.prior[slot], page.pending[slot]);
  }
  std::ranges::copy(urgencies, &urgency_[first]);
}

float Selector::urgency(int index, float prior, float pending) const {
  const float pending_visits = pending * visits_per_playout_;
  return worth_[index] / (evidence_[index] + pending_visits * virtual_loss_) +
         exploration_ * prior / (1 + visits_[index] + pending_visits);
}

void Selector::appraise_by_playouts(Node& node, int leaves, double expected) {
  const SearchTuning& tuning = plan_.tuning;
  const auto win_rate = static_cast<float>((node.total.wins + expected * leaf_playouts_) /
                                           (node.total.playouts + leaf_playouts_));
  virtual_loss_ = static_cast<float>(tuning.virtual_loss);
  exploration_ = static_cast<float>(node.evaluations > 0 ? tuning.network_exploration : tuning.exploration) *
                 static_cast<float>(Estimate{win_rate}.spread()) *
                 std::sqrt(static_cast<float>(visits(node.total.playouts + leaves * double{leaf_playouts_})));
  const auto mean_score = static_cast<float>(node.total.mix(0).area_lead);
  int first = 0;
  for (const Node* page = &node; page != nullptr; page = page->more, first += Node::kPageMoves)
    appraise_page_by_playouts(*page, first, win_rate, mean_score);
}

// Values are taken relative to the node's own, and shifted so that a pending visit weighs the same whoever
// is winning.
void Selector::appraise_by_value(Node& node, int leaves) {
  const SearchTuning& tuning = plan_.tuning;
  const auto spread = static_cast<float>(node.total.mix(plan_.network_weight).spread());
  float tried_prior = 0;
  double pending = 0;
  for_each_edge(node, [&](Edge edge) {
    if (edge.page->playouts[edge.slot] > 0) tried_prior += std::max(edge.prior(), 0.0F);
    pending += edge.pending();
  });
  const double all_visits = visits(node.total.playouts + pending) + (leaves - 1) / 2.0;
  virtual_loss_ = kValueVirtualLoss;
  exploration_ =
      spread * static_cast<float>(tuning.value_exploration * std::sqrt(all_visits) *
                                  (1 + kExplorationGrowth * std::log1p(all_visits / kExplorationBaseVisits)));
  const double untried = -tuning.value_first_play * spread * std::sqrt(tried_prior);
  // The mixture is linear in its weight.
  const double own_by_playouts = plan_.utility(node.total.mix(0));
  const double own_by_network = plan_.utility(node.total.mix(1));

  int index = 0;
  for_each_edge(node, [&](Edge edge) {
    double advantage = untried;
    const double playouts = edge.page->playouts[edge.slot];
    if (playouts > 0) {
      const double weight = 1 - (1 - plan_.network_weight) * playouts / (playouts + kPlayoutsForHalfSay);
      advantage = plan_.utility(edge.tally().mix(weight)) - own_by_playouts -
                  weight * (own_by_network - own_by_playouts);
    }
    visits_[index] = static_cast<float>(visits(playouts));
    evidence_[index] = std::max(visits_[index], 1.0F);
    worth_[index] = (spread / 2 + static_cast<float>(advantage)) * evidence_[index];
    urgency_[index] = urgency(index, edge.prior(), edge.pending());
    ++index;
  });
}

void Selector::share_out(Node& node, int leaves, double expected, std::vector<Share>& shares) {
  if (plan_.mode == SearchMode::kValue) {
    appraise_by_value(node, leaves);
  } else {
    appraise_by_playouts(node, leaves, expected);
  }
  int page_count = 0;
  for (Node* page = &node; page != nullptr; page = page->more) pages_[page_count++] = page;

  const auto first_share = std::ssize(shares);
  while (leaves > 0) {
    int best = 0;
    float best_urgency = kNever;
    float runner_up = kNever;
    for (int index = 0; index < node.move_count; ++index) {
      if (urgency_[index] <= runner_up) continue;
      if (pages_[index / Node::kPageMoves]->prior[index % Node::kPageMoves] == Node::kBanned) continue;
      runner_up = std::min(urgency_[index], best_urgency);
      if (urgency_[index] > best_urgency) {
        best = index;
        best_urgency = urgency_[index];
      }
    }

    const Edge edge{pages_[best / Node::kPageMoves], best % Node::kPageMoves};
    auto share = std::find_if(shares.begin() + first_share, shares.end(),
                              [&](const Share& other) { return other.edge.move() == edge.move(); });
    if (share == shares.end()) share = shares.insert(share, {edge, 0});
    do {
      ++share->leaves;
      edge.pending() += leaf_playouts_;
      urgency_[best] = urgency(best, edge.prior(), edge.pending());
    } while (--leaves > 0 && urgency_[best] >= runner_up);
  }
}

}  // namespace hayago
