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

// The spread of a playout's result, 1 in an even game. Lopsided positions need less exploration, but some.
float result_spread(float win_rate) {
  constexpr float kLeastVariance = 0.01F;
  return 2 * std::sqrt(win_rate * (1 - win_rate) + kLeastVariance);
}

}  // namespace

Selector::Selector(const SearchTuning& tuning, int leaf_playouts, int board_size)
    : exploration_(static_cast<float>(tuning.exploration)),
      network_exploration_(static_cast<float>(tuning.network_exploration)),
      inverse_equivalence_(static_cast<float>(1 / tuning.rave_equivalence)),
      virtual_loss_(static_cast<float>(tuning.virtual_loss)),
      score_weight_(static_cast<float>(tuning.score_weight / board_size)),
      leaf_playouts_(static_cast<float>(leaf_playouts)),
      visits_per_playout_(static_cast<float>(std::pow(leaf_playouts, tuning.leaf_exponent - 1))) {}

// With n visits and r AMAF visits, AMAF gets Silver's weight r / (r + n + rn / equivalence).
void Selector::appraise(const Node& page, int first, float win_rate, float mean_score) {
  const float scale = visits_per_playout_;
  const float inverse_equivalence = inverse_equivalence_;
  const float score_weight = score_weight_;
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
         curiosity_ * prior / (1 + visits_[index] + pending_visits);
}

void Selector::share_out(Node& node, int leaves, double expected, std::vector<Share>& shares) {
  const auto win_rate = static_cast<float>((node.total.wins + expected * leaf_playouts_) /
                                           (node.total.playouts + leaf_playouts_));
  curiosity_ = (node.evaluations > 0 ? network_exploration_ : exploration_) * result_spread(win_rate) *
               std::sqrt(static_cast<float>(visits(node.total.playouts + leaves * double{leaf_playouts_})));
  const auto mean_score = static_cast<float>(node.total.mean_score());
  int page_count = 0;
  for (Node* page = &node; page != nullptr; page = page->more) {
    appraise(*page, page_count * Node::kPageMoves, win_rate, mean_score);
    pages_[page_count++] = page;
  }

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
