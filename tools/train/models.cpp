// The two move models as functions of their weights.
#include <cmath>

#include "kernels/playout/heavy/prior.hpp"
#include "kernels/playout/heavy/tables.hpp"
#include "tools/train/fit.hpp"

namespace hayago::train {
namespace {

template <class Visit>
void for_each_motive(const Position& position, const MoveFeatures& move, Visit visit) {
  for (std::uint32_t bits = move.tactics; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
  if (position.last_move.is_pass()) return;
  const int step = step_motive(move.move.point().row - position.last_move.point().row,
                               move.move.point().column - position.last_move.point().column);
  if (step != kNoMotive) visit(step);
}

float total_boost(std::span<const float> weights, const Position& position, const MoveFeatures& move) {
  float total = 1;
  for_each_motive(position, move,
                  [&](int motive) { total += std::exp(weights[playout_layout::kBoost + motive]); });
  return total;
}

int acceptance_index(const MoveFeatures& move) {
  return playout_layout::kAcceptance + static_cast<int>(move.risk);
}

void weigh_for_playout(std::span<const float> weights, const MoveList& move_list,
                       std::span<float> move_weights) {
  const PatternClasses& classes = PatternClasses::instance();
  std::ranges::transform(move_list.moves(), move_weights.begin(), [&](const MoveFeatures& move) {
    const int pattern = classes.of(move.pattern);
    if (!classes.is_playable(pattern) || move.risk == Risk::kBlunder) return 0.0F;
    const float acceptance = move.risk == Risk::kNone ? 0 : weights[acceptance_index(move)];
    return std::exp(weights[pattern] + acceptance) * total_boost(weights, move_list.position, move);
  });
}

void add_playout_gradient(std::span<const float> weights, const MoveList& move_list,
                          std::span<const float> coefficients, std::span<float> gradient) {
  const PatternClasses& classes = PatternClasses::instance();
  for (int i = 0; i < move_list.move_count; ++i) {
    const MoveFeatures& move = move_list.storage[i];
    gradient[classes.of(move.pattern)] += coefficients[i];
    if (move.risk != Risk::kNone) gradient[acceptance_index(move)] += coefficients[i];
    for_each_motive(move_list.position, move, [&](int motive) {
      const int index = playout_layout::kBoost + motive;
      gradient[index] +=
          coefficients[i] * std::exp(weights[index]) / total_boost(weights, move_list.position, move);
    });
  }
}

float limit_playout_weight(int index, float weight) {
  const auto within = [&](float least, float most, float one) {
    return std::clamp(weight, std::log(least / one), std::log(most / one));
  };
  if (index < playout_layout::kBoost) return within(1, kMaxPatternWeight, kPatternWeightOne);
  // Professionals neither let a killable eye space stand nor bother to kill one, so their games teach no
  // nakade.
  constexpr float kMinNakadeBoost = 300;
  if (index == playout_layout::kBoost + tactic_motive(Tactic::kNakade, 1)) {
    return within(kMinNakadeBoost * (1 << kBoostShift), kMaxBoost, 1 << kBoostShift);
  }
  constexpr float kBoostRoundedToNothing = 0.5F;
  if (index < playout_layout::kAcceptance) return within(kBoostRoundedToNothing, kMaxBoost, 1 << kBoostShift);
  return within(kMinAcceptance, kAlwaysAccept, kAlwaysAccept);
}

void weigh_for_prior(std::span<const float> weights, const MoveList& move_list,
                     std::span<float> move_weights) {
  const PatternClasses& classes = PatternClasses::instance();
  std::ranges::transform(move_list.moves(), move_weights.begin(), [&](const MoveFeatures& move) {
    const int pattern = classes.of(move.pattern);
    return classes.is_playable(pattern) ? std::exp(prior_logit(weights, move_list.position, move, pattern))
                                        : 0.0F;
  });
}

void add_prior_gradient(std::span<const float> /*weights*/, const MoveList& move_list,
                        std::span<const float> coefficients, std::span<float> gradient) {
  const PatternClasses& classes = PatternClasses::instance();
  for (int i = 0; i < move_list.move_count; ++i) {
    gradient[classes.of(move_list.storage[i].pattern)] += coefficients[i];
    for_each_prior_feature(move_list.position, move_list.storage[i],
                           [&](int index) { gradient[index] += coefficients[i]; });
  }
}

}  // namespace

const Model kPlayoutModel{playout_layout::kSize, weigh_for_playout, add_playout_gradient,
                          limit_playout_weight};
const Model kPriorModel{prior_layout::kSize, weigh_for_prior, add_prior_gradient,
                        [](int /*index*/, float weight) { return weight; }};

}  // namespace hayago::train
