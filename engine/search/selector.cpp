#include "engine/search/selector.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>

namespace hayago {
namespace {

constexpr float kNever = -std::numeric_limits<float>::infinity();

// Every AMAF record starts with this many visits, at the value of an untried move.
constexpr float kAmafPriorVisits = 20;

// With a model's values, exploration grows with the logarithm of the visits, as in AlphaZero.
constexpr float kExplorationGrowth = 0.45F;
constexpr float kExplorationBaseVisits = 500;

// A page's moves are worked on side by side, in loops that the compiler makes vectors of.
constexpr int kSlots = Node::kPageMoves;

template <class Combine>
float combine_all(const Node::PerMove<float>& values, Combine combine) {
  std::array<float, kSlots / 4> four;
  for (int i = 0; i < 4; ++i)
    four[i] = combine(combine(values[i], values[i + 4]), combine(values[i + 8], values[i + 12]));
  return combine(combine(four[0], four[2]), combine(four[1], four[3]));
}

template <class Visit>
void for_each_tried_slot(const Node& page, Visit visit) {
  for (unsigned tried = page.tried; tried != 0; tried &= tried - 1) visit(std::countr_zero(tried));
}

}  // namespace

float Selector::value(const Appraisals& moves, int slot, float pending) const {
  return moves.worth[slot] / (moves.evidence[slot] + pending * visit_worth_ * virtual_loss_);
}

float Selector::bonus(const Appraisals& moves, int slot, float pending) const {
  return exploration_ * moves.page->prior[slot] / (1 + moves.visits[slot] + pending * visit_worth_);
}

// Values are taken relative to the node's own, and shifted so that a pending visit weighs the same whoever is
// winning.
std::span<Selector::Appraisals> Selector::appraise(Node& node, int visits) {
  const bool has_value = plan_.traits.has_value;
  const Blend blend = plan_.blend_for(node.total);
  const Estimate own = blend(node.total);
  spread_ = static_cast<float>(own.spread());
  float tried_prior = 0;
  float pending = 0;
  std::size_t count = 0;
  for (Node* page = &node; page != nullptr; page = page->more) {
    if (const Node* next = page->more) prefetch_lines(next, &next->prior, &next->pending);
    if (count == pages_.size()) pages_.emplace_back();
    pages_[count++].page = page;
    for_each_tried_slot(*page, [&](int slot) {
      prefetch_lines(&page->tally[slot].playouts);
      tried_prior += std::max(page->prior[slot], 0.0F);
    });
    pending += combine_all(page->pending, std::plus());
  }
  const auto all_visits =
      static_cast<float>(plan_.visit_worth * (node.total.visits() + pending + (visits - 1) / 2.0));
  const float growth =
      has_value ? 1 + kExplorationGrowth * std::log(1 + all_visits / kExplorationBaseVisits) : 1;
  exploration_ = spread_ * static_cast<float>(plan_.traits.exploration) * std::sqrt(all_visits) * growth;

  const auto untried =
      -static_cast<float>(plan_.first_play) * (has_value ? spread_ * std::sqrt(tried_prior) : 1);
  const std::span pages = std::span(pages_).first(count);
  for (Appraisals& moves : pages) appraise_page(moves, blend, own, untried);
  return pages;
}

void Selector::appraise_page(Appraisals& __restrict moves, const Blend& blend, const Estimate& own,
                             float untried) const {
  const Node& page = *moves.page;
  // What stands in for the visits that a move lacks: one that is a little worse than its node, or its AMAF
  // record, with Silver's weight r / (r + n + rn / equivalence).
  moves.visits.fill(0);
  if (plan_.traits.has_value) {
    moves.evidence.fill(1);
    moves.worth.fill(spread_ / 2 + untried);
  } else {
    const float amaf_scale = 1 / visit_worth_;
    const auto inverse_equivalence = static_cast<float>(1 / plan_.settings.tuning.rave_equivalence);
    for (int slot = 0; slot < kSlots; ++slot) {
      const float played = page.amaf_playouts[slot];
      const float surplus = page.amaf_wins[slot] - played * static_cast<float>(own.win_rate);
      const float record = played * amaf_scale + kAmafPriorVisits;
      const float discount = 1 / (1 + record * inverse_equivalence);
      moves.evidence[slot] = record * discount;
      moves.worth[slot] =
          (spread_ / 2 * record + surplus * amaf_scale + kAmafPriorVisits * untried) * discount;
    }
  }

  const double offset = spread_ / 2 - plan_.utility(own);
  const float kept = plan_.traits.has_value ? 0 : 1;
  for_each_tried_slot(page, [&](int slot) {
    const float visits = moves.visits[slot] = static_cast<float>(page.tally[slot].visits()) * visit_worth_;
    moves.evidence[slot] = kept * moves.evidence[slot] + visits;
    moves.worth[slot] = kept * moves.worth[slot] +
                        visits * static_cast<float>(plan_.utility(blend(page.tally[slot])) + offset);
  });

  Node::PerMove<float> urgency;
  for (int slot = 0; slot < kSlots; ++slot)
    urgency[slot] = value(moves, slot, page.pending[slot]) + bonus(moves, slot, page.pending[slot]);
  for (int slot = 0; slot < kSlots; ++slot) urgency[slot] = page.prior[slot] < 0 ? kNever : urgency[slot];
  moves.urgency = urgency;
  if (page.used < kSlots) std::fill(moves.urgency.begin() + page.used, moves.urgency.end(), kNever);
}

// The most urgent move could take all the visits, so no move that is below it even then will get one.
void Selector::find_contenders(std::span<const Appraisals> pages, int visits) {
  Contender best{pages.data(), 0, kNever};
  for (const Appraisals& moves : pages) {
    const float most = combine_all(moves.urgency, [](float a, float b) { return a > b ? a : b; });
    if (most > best.urgency) best = {&moves, 0, most};
  }
  while (best.slot + 1 < kSlots && best.page->urgency[best.slot] != best.urgency) ++best.slot;
  contenders_.assign(1, best);
  if (visits == 1 || best.urgency == kNever) return;

  const float before = best.page->page->pending[best.slot];
  const float after = before + static_cast<float>(visits - 1);
  const float least = std::min(value(*best.page, best.slot, before), value(*best.page, best.slot, after)) +
                      bonus(*best.page, best.slot, after);
  for (const Appraisals& moves : pages) {
    for (int slot = 0; slot < kSlots; ++slot) {
      if (moves.urgency[slot] > least && (&moves != best.page || slot != best.slot))
        contenders_.push_back({&moves, slot, moves.urgency[slot]});
    }
  }
}

void Selector::share_out(Node& node, int visits, std::vector<Share>& shares) {
  find_contenders(appraise(node, visits), visits);
  while (visits > 0) {
    Contender* best = contenders_.data();
    float runner_up = kNever;
    for (Contender& move : std::span(contenders_).subspan(1)) {
      if (move.urgency <= runner_up) continue;
      runner_up = std::min(move.urgency, best->urgency);
      if (move.urgency > best->urgency) best = &move;
    }

    const Edge edge{best->page->page, best->slot};
    if (best->share < 0) {
      best->share = static_cast<int>(shares.size());
      shares.push_back({edge, 0});
    }
    do {
      ++shares[best->share].visits;
      const float pending = ++edge.pending();
      if (--visits == 0) return;
      best->urgency = value(*best->page, edge.slot, pending) + bonus(*best->page, edge.slot, pending);
    } while (best->urgency >= runner_up);
  }
}

}  // namespace hayago
